func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}, _xla_compile_device_type = "GPU"} {
  return %x : tensor<f32>
}
