func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Erf"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("activation/Erf")
  return %0 : tensor<2xf32>
}
