func.func @layer(%x: tensor<f32>) -> tensor<f32> attributes {tf._noinline = true} {
  %y = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
