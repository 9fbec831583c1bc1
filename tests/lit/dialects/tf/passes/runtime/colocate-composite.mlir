// RUN: tfx-opt %s -tf-tpu-colocate-composite-resource-ops --check-strict | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>

// Only the packed variable needs a device to say which one is meant.
// CHECK: tf_device.replicate([%arg0, %arg1] as %[[OWN:[a-z0-9]+]]:
// CHECK-NEXT: %[[ALIAS:.*]] = "tf.Identity"
// CHECK-NEXT: %[[X:.*]] = "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
// CHECK-NEXT: "tf.ReadVariableOp"(%[[ALIAS]])
// CHECK-NEXT: tf_device.return
// CHECK-NEXT: })
// CHECK-NEXT: "tf.AssignVariableOp"(%[[OWN]], %[[X]])
func.func @main(%w0: !var, %w1: !var, %packed: !var) {
  tf_device.replicate([%w0, %w1] as %own: !var, %packed as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %alias = "tf.Identity"(%w) : (!var) -> !var
    %x = "tf.ReadVariableOp"(%alias) : (!var) -> tensor<f32>
    "tf.AssignVariableOp"(%own, %x) : (!var, tensor<f32>) -> ()
  }
  return
}
