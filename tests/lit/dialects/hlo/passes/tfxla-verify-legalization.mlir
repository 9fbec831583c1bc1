// RUN: not tfx-opt %s --xla-legalize-tf --tfxla-verify-legalization 2>&1 | FileCheck %s

// CHECK: error: Could not legalize op: tf.Transpose in node 'flip': its permutation must be constant
// CHECK: error: Could not legalize op: tf.AddV2: the rank of an operand is unknown
// CHECK: error: Could not legalize op: tf.StringLength: there is no rule for it
func.func @left(%x: tensor<2x3xf32>, %order: tensor<2xi32>, %y: tensor<*xf32>, %text: tensor<!tf_type.string>)
    -> (tensor<3x2xf32>, tensor<*xf32>, tensor<i32>) {
  %0 = "tf.Transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32> loc("flip")
  %1 = "tf.AddV2"(%y, %y) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %2 = "tf.StringLength"(%text) : (tensor<!tf_type.string>) -> tensor<i32>
  return %0, %1, %2 : tensor<3x2xf32>, tensor<*xf32>, tensor<i32>
}

// CHECK: error: Node `mhlo.tanh` must have compile-time constant sizes, but gives 'tensor<?xf32>'
// CHECK-NOT: error:
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = "tf.Neg"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @bounded(%x: tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<?xf32, #stablehlo.bounds<4>> {
  %0 = stablehlo.negate %x : tensor<?xf32, #stablehlo.bounds<4>>
  return %0 : tensor<?xf32, #stablehlo.bounds<4>>
}
