func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.Mul"(%x, %two) {device = "/device:GPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %z = "tf.Sub"(%y, %two) {device = "/device:CPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
