func.func @main(%x: tensor<2x3xf32>, %order: tensor<2xi32>) -> tensor<3x2xf32> {
  %y = "tf.Transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32> loc("permute/Transpose")
  return %y : tensor<3x2xf32>
}
