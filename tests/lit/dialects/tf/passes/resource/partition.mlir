// RUN: tfx-opt %s -tf-tpu-resource-partition | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

func.func private @step(!f) -> !f

// The second step must see what the first one wrote.
// CHECK-LABEL: func @two_steps
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK: [[PARTS:%[0-9]+]]:2 = "tf.TPUPartitionedOutputV2"
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, [[PARTS]]#0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, [[PARTS]]#1)
// CHECK-NEXT: [[LEFT:%[0-9]+]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: [[RIGHT:%[0-9]+]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: [[WHOLE:%[0-9]+]] = "tf.TPUPartitionedInputV2"([[LEFT]], [[RIGHT]])
// CHECK-NEXT: "tf_device.cluster_func"([[WHOLE]])
func.func @two_steps(%left: !var, %right: !var) -> !f {
  %v = "tf.TPUPartitionedInputV2"(%left, %right) {partition_dims = []} : (!var, !var) -> !var
  %first = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %new = "tf_device.cluster_func"(%first) {func = @step, use_spmd_for_xla_partitioning = true} : (!f) -> !f
  "tf.AssignVariableOp"(%v, %new) : (!var, !f) -> ()
  %second = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %last = "tf_device.cluster_func"(%second) {func = @step, use_spmd_for_xla_partitioning = true} : (!f) -> !f
  return %last : !f
}
