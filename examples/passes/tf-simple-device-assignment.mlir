// options: default-device=/device:GPU:0
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %z = "tf.Cos"(%y) {device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
