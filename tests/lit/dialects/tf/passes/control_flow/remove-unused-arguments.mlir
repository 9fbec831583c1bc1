// RUN: tfx-opt %s -tf-remove-unused-arguments | FileCheck %s

// CHECK-LABEL: func @main(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<f32>)
// CHECK-NEXT: %[[Y:.*]] = call @step(%arg2)
// CHECK: return %arg1, %[[Y]]
func.func @main(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %y:2 = call @step(%a, %b, %c) : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  "tf.ForEach"() {f = @callback} : () -> ()
  return %y#0, %y#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func private @step(%arg0: tensor<f32> {tf.name = "x"}) -> tensor<f32>
func.func private @step(%ignored: tensor<f32>, %handed_back: tensor<f32>, %x: tensor<f32> {tf.name = "x"}) -> (tensor<f32>, tensor<f32>) {
  %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %handed_back, %negated : tensor<f32>, tensor<f32>
}

// Its caller cannot be told of a new signature.
// CHECK-LABEL: func private @callback(%arg0: tensor<f32>)
func.func private @callback(%ignored: tensor<f32>) {
  return
}
