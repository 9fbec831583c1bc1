func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %abs = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  %exp = "tf.Exp"(%abs) : (tensor<f32>) -> tensor<f32>
  return %exp : tensor<f32>
}
