func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %a = "tf.Exp"(%x) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Cos"(%x) : (tensor<f32>) -> tensor<f32>
  %c = "tf.Mul"(%a, %b) {device = "/device:GPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %c : tensor<f32>
}
