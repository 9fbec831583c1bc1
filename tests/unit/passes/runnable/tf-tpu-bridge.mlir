!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  func.func @main(%x: tensor<f32>, %w: !var {tf.device = "/device:TPU:0"}) -> tensor<f32> {
    "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, _tpu_replicate = "step"} : () -> ()
    %weight = "tf.ReadVariableOp"(%w) {_tpu_replicate = "step"} : (!var) -> tensor<f32>
    %y = "tf.Mul"(%x, %weight) {_tpu_replicate = "step"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%w, %y) {_tpu_replicate = "step"} : (!var, tensor<f32>) -> ()
    return %y : tensor<f32>
  }
}
