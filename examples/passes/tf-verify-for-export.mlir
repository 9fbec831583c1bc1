func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %abs = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  return %abs : tensor<f32>
}
