// RUN: tfx-opt %s -tf-replicated-clustering-bridge-v2 | FileCheck %s

!f = tensor<4xf32>
!var = tensor<!tf_type.resource<tensor<4xf32>>>

// The variable is read before the call and written after it, and the sine runs on the host beside it.
// CHECK-LABEL: func @train
// CHECK: tf_device.replicate([%arg0, %arg1] as %[[X:[a-z0-9]*]]: tensor<4xf32>, %arg2 as %[[W:[a-z0-9]*]]:
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%[[W]])
// CHECK-NEXT: "tf_device.parallel_execute"
// CHECK: "tf.Sin"
// CHECK: "tf_device.cluster_func"(%[[X]], %[[OLD]])
// CHECK: "tf.AssignVariableOp"(%[[W]],
// CHECK: func private @_func
// CHECK-SAME: mhlo.is_same_data_across_replicas = true{{.*}}tf.aliasing_output = 1
// CHECK-NEXT: "tf.Mul"
// CHECK-NEXT: "tf._XlaHostComputeMlir"
// CHECK-NEXT: "tf.Cos"
// CHECK-NEXT: "tf.Sub"
func.func @train(%x0: !f, %x1: !f, %weights: !var) -> !f {
  %loss = tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "step", num_replicas = 2, num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    %x:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x0, %x1) : (!f, !f) -> !f
    %w:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%weights) {is_packed = true, is_mirrored_variable = true} : (!var) -> !var
    %old:2 = tf_executor.island wraps "tf.ReadVariableOp"(%w#0) {_tpu_replicate = "step"} : (!var) -> !f
    %y:2 = tf_executor.island wraps "tf.Mul"(%x#0, %old#0) {_tpu_replicate = "step"} : (!f, !f) -> !f
    %sin:2 = tf_executor.island wraps "tf.Sin"(%y#0) {_tpu_replicate = "step", _xla_outside_compilation = "0"} : (!f) -> !f
    %cos:2 = tf_executor.island wraps "tf.Cos"(%sin#0) {_tpu_replicate = "step"} : (!f) -> !f
    %done = tf_executor.island wraps "tf.AssignSubVariableOp"(%w#0, %cos#0) {_tpu_replicate = "step"} : (!var, !f) -> ()
    %out:3 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%cos#0) : (!f) -> (!f, !f)
    tf_executor.fetch %out#0, %done : !f, !tf_executor.control
  }
  return %loss : !f
}
