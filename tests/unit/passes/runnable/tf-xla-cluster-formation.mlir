func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  %y = "tf.PartitionedCall"(%x) {f = @compiled, _xla_compile_device_type = "GPU"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @compiled(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
