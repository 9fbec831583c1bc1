module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  func.func @main(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
  func.func private @step(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
