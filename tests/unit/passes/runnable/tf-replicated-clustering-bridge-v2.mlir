!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<f32>, %w: !var) -> tensor<f32> {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 1, _replication_info = "step", _xla_compile_device_type = "TPU"} : () -> ()
  %weight = "tf.ReadVariableOp"(%w) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (!var) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%w, %y) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (!var, tensor<f32>) -> ()
  %z = "tf.Neg"(%y) : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
