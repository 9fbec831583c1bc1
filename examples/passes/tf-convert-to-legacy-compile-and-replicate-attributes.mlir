func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
