func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.device = "/device:GPU:0"} {
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %z = "tf.Cos"(%y) {device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
