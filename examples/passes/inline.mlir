func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @activation, device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @activation(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
