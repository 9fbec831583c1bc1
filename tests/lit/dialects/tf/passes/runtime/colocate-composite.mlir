// RUN: tfx-opt %s -tf-tpu-colocate-composite-resource-ops --check-strict | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// Only the packed variable needs a device to say which one is meant.
// CHECK: tf_device.replicate([%arg0, %arg1] as %[[OWN:[a-z0-9]+]]:
// CHECK-NEXT: %[[ALIAS:.*]] = "tf.Identity"
// CHECK-NEXT: %[[X:.*]] = "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
// CHECK-NEXT: "tf.ReadVariableOp"(%[[ALIAS]])
// CHECK-NEXT: tf_device.return
// CHECK-NEXT: })
// CHECK-NEXT: "tf.AssignVariableOp"(%[[OWN]], %[[X]])
func.func @main(%w0: !var, %w1: !var, %packed: !var) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  tf_device.replicate([%w0, %w1] as %own: !var, %packed as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %alias = "tf.Identity"(%w) : (!var) -> !var
    %x = "tf.ReadVariableOp"(%alias) : (!var) -> tensor<f32>
    "tf.AssignVariableOp"(%own, %x) : (!var, tensor<f32>) -> ()
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @no_program(
// CHECK-NOT: tf_device.launch
func.func @no_program(%packed: !var) -> tensor<f32> {
  %xs:2 = tf_device.replicate(%packed as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
    tf_device.return %x : tensor<f32>
  }
  return %xs#1 : tensor<f32>
}
