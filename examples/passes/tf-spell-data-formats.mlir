func.func @main(%x: tensor<1x2xf32>, %bias: tensor<2xf32>) -> tensor<1x2xf32> {
  %y = "tf.BiasAdd"(%x, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
