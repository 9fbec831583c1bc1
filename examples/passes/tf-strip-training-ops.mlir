// options: strip-guards=true
func.func @main(%x: tensor<2xi8>) -> tensor<2xf32> {
  %real = "tf.Cast"(%x) : (tensor<2xi8>) -> tensor<2xf32>
  %checked = "tf.CheckNumerics"(%real) {message = "x"} : (tensor<2xf32>) -> tensor<2xf32>
  return %checked : tensor<2xf32>
}
