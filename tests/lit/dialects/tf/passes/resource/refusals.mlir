// RUN: tfx-opt %s --split-input-file --verify-diagnostics -tf-tpu-reorder-replicate-partitioned-inputs \
// RUN:   -tf-tpu-resource-partition -tf-promote-resources-to-args

func.func @main(%step: tensor<i32>) {
  // expected-error@+1 {{expects users to be 'tf.ReadVariableOp' or 'tf.AssignVariableOp', got [tf.AssignSubVariableOp]}}
  %left = "tf.VarHandleOp"() {container = "", shared_name = "left"} : () -> tensor<!tf_type.resource<tensor<i32>>>
  "tf.AssignSubVariableOp"(%left, %step) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
  return
}

// -----

func.func @too_few_parts(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  "tf.TPUReplicateMetadata"() {num_cores_per_replica = 4, num_replicas = 1} : () -> ()
  // expected-error@+1 {{expects 4 operands but found 2}}
  %whole = "tf.TPUPartitionedInputV2"(%a, %b) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %each = "tf.TPUReplicatedInput"(%whole) : (tensor<f32>) -> tensor<f32>
  return %each : tensor<f32>
}

// -----

!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func private @step(tensor<f32>)

func.func @host_reads_packed(%packed: !handle {tf.device = "/device:COMPOSITE:1"}) -> tensor<f32> {
  // expected-error@+1 {{is not supported on a COMPOSITE device}}
  %whole = "tf.TPUPartitionedInputV2"(%packed, %packed) {partition_dims = []} : (!handle, !handle) -> !handle
  %value = "tf.ReadVariableOp"(%whole) : (!handle) -> tensor<f32>
  "tf_device.cluster_func"(%value) {func = @step, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> ()
  return %value : tensor<f32>
}
