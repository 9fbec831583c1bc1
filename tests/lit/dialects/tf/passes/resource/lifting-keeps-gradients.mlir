// RUN: tfx-opt %s -tf-resource-op-lifting-for-main-function | FileCheck %s

func.func @main(%x: tensor<f32>, %dy: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %y = "tf.PartitionedCall"(%x) {f = @loss} : (tensor<f32>) -> tensor<f32>
  %dx = "tf.SymbolicGradient"(%x, %dy) {f = @loss} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y, %dx : tensor<f32>, tensor<f32>
}

// Lifting erases identities, but not one that stands for a gradient.
// CHECK-LABEL: func.func private @loss
// CHECK-NEXT: %[[Y:.*]] = "tf.IdentityN"(%arg0) {_gradient_op_type = "Clipped"}
// CHECK-NEXT: return %[[Y]]
func.func private @loss(%x: tensor<f32>) -> tensor<f32> {
  %plain = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
  %y = "tf.IdentityN"(%plain) {_gradient_op_type = "Clipped"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
