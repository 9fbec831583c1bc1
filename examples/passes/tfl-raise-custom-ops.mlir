func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Denoise"(%x) {strength = 3 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
