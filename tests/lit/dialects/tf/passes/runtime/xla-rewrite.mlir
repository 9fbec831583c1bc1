// RUN: tfx-opt %s -split-input-file -tf-xla-rewrite --safe --check-strict | FileCheck %s

// Both launches share the reordered function, whose argument keeps its attribute.
// CHECK: "tf.XlaLaunch"(%arg1, %arg0) <{function = @scale, operandSegmentSizes = array<i32: 0, 1, 1>}> {_xla_compile_device_type = "GPU", device = "/device:GPU:0"}
// CHECK: "tf.XlaLaunch"(%0, %arg0) <{function = @scale,
// CHECK: func.func private @scale(%arg0: tensor<f32>, %arg1: tensor<!tf_type.resource<tensor<f32>>> {tf._user_specified_name = "w"})
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%w, %x) {func = @scale, device = "/device:GPU:0", _xla_compile_device_type = "GPU", topology = ""} : (!var, tensor<f32>) -> tensor<f32>
  %z = "tf_device.cluster_func"(%w, %y) {func = @scale} : (!var, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
func.func private @scale(%w: !var {tf._user_specified_name = "w"}, %x: tensor<f32>) -> tensor<f32> {
  %weight = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// The ordinary call keeps the original.
// CHECK: "tf.XlaLaunch"(%arg1, %arg0) <{function = @scale_0,
// CHECK-NEXT: call @scale(%arg0, %0)
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%w, %x) {func = @scale} : (!var, tensor<f32>) -> tensor<f32>
  %z = func.call @scale(%w, %y) : (!var, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
func.func private @scale(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %weight = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// So do the callers of a public function.
// CHECK: "tf.XlaLaunch"(%arg1, %arg0) <{function = @scale_0,
// CHECK: func.func @scale(%arg0: tensor<!tf_type.resource
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%w, %x) {func = @scale} : (!var, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func @scale(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %weight = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
