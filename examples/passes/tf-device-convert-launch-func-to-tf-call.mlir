func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.launch_func"(%x) {device = "/device:GPU:0", func = @sine} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @sine(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
