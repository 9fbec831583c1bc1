// RUN: tfx-opt %s -split-input-file -hlo-quantize-tf-pipeline=quantize=trained -tf-xla-call-module-deserialization --check-semantics | FileCheck %s

// The write stays between the two calls, and the second has the levels of a fake quantization in the first.
// CHECK-LABEL: func @around_state
// CHECK-NEXT: "tf.XlaCallModule"(%arg0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1,
// CHECK-NEXT: "tf.XlaCallModule"(%arg0)
// CHECK-NEXT: return
// CHECK-COUNT-2: stablehlo.dot_general{{.*}}xi8>) -> tensor<?x2xi32>
func.func @around_state(%input: tensor<?x2xf32>, %state: tensor<!tf_type.resource<tensor<?x2xf32>>>) -> tensor<?x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %x = "tf.FakeQuantWithMinMaxArgs"(%input) {min = -4.0 : f32, max = 3.96875 : f32} : (tensor<?x2xf32>) -> tensor<?x2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  "tf.AssignVariableOp"(%state, %0) : (tensor<!tf_type.resource<tensor<?x2xf32>>>, tensor<?x2xf32>) -> ()
  %1 = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %2 = "tf.Relu"(%1) : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %2 : tensor<?x2xf32>
}

// -----

// Sixteen bits are no int8, and the second product is marked.
// CHECK-LABEL: func @left_alone
// CHECK-NOT: tf.XlaCallModule
// CHECK-COUNT-2: "tf.MatMul"
// CHECK-NOT: tf.XlaCallModule
func.func @left_alone(%input: tensor<1x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %w = "tf.Const"() {value = dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0 = "tf.FakeQuantWithMinMaxArgs"(%input) {num_bits = 16} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.MatMul"(%0, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %2 = "tf.FakeQuantWithMinMaxArgs"(%input) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %3 = "tf.MatMul"(%2, %w) {quant.keep_float} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %1, %3 : tensor<1x2xf32>, tensor<1x2xf32>
}
