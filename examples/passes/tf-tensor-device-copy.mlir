func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Sin"(%x) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  %same = "tf.Identity"(%y) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  %moved = "tf.Identity"(%same) {device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %moved : tensor<f32>
}
