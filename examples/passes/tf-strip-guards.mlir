func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %checked = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<2xf32>) -> tensor<2xf32>
  return %checked : tensor<2xf32>
}
