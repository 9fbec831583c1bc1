func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %placed = "tf.Neg"(%x) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  %anywhere = "tf.Exp"(%placed) : (tensor<f32>) -> tensor<f32>
  return %anywhere : tensor<f32>
}
