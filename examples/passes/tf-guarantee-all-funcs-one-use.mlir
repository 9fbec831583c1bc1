func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %once = func.call @layer(%x) : (tensor<f32>) -> tensor<f32>
  %twice = func.call @layer(%once) : (tensor<f32>) -> tensor<f32>
  return %twice : tensor<f32>
}
func.func private @layer(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
