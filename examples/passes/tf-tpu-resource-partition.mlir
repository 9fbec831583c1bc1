!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%left: !var, %right: !var) {
  %v = "tf.TPUPartitionedInputV2"(%left, %right) {partition_dims = []} : (!var, !var) -> !var
  %old = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  %new = "tf_device.cluster_func"(%old) {func = @step, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %new) : (!var, tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
