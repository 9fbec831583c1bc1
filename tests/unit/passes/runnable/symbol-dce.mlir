func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = func.call @helper(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @helper(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @unused(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
