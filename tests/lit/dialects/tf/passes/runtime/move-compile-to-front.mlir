// RUN: tfx-opt %s -tf-move-tpu-compile-to-front --check-strict | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// CHECK-LABEL: func.func @waits_for_its_shape(
// CHECK-NEXT: "tf.Shape"
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf._TPUCompileMlir"
// CHECK: "tf.Abs"
func.func @waits_for_its_shape(%given: tensor<f32>) -> tensor<f32> {
  %shape = "tf.Shape"(%given) : (tensor<f32>) -> tensor<?xi64>
  %x = "tf.Abs"(%given) : (tensor<f32>) -> tensor<f32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"(%shape) {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : (tensor<?xi64>) -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}

// The launch also reads the variable, so it may not overtake the assignment.
// CHECK-LABEL: func.func @launch_with_effects(
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf._TPUCompileMlir"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @launch_with_effects(%w: !var, %new: tensor<f32>) -> tensor<f32> {
  "tf.AssignVariableOp"(%w, %new) : (!var, tensor<f32>) -> ()
  %y = "tf_device.launch"() ({
    %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
    %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = "func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> { return %x : tensor<4xi32> }"} : () -> (!status, !key)
    tf_device.return %x : tensor<f32>
  }) {device = "/device:CPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}
