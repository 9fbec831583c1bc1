func.func @main(%x0: tensor<f32>, %x1: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {num_replicas = 2, _replication_info = "step", _xla_compile_device_type = "TPU"} : () -> ()
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.Exp"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %ys#0, %ys#1 : tensor<f32>, tensor<f32>
}
