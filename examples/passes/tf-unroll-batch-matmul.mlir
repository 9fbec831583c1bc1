func.func @main(%x: tensor<2x4x3xf32>, %weights: tensor<3x5xf32>) -> tensor<2x4x5xf32> {
  %product = "tf.BatchMatMulV2"(%x, %weights) : (tensor<2x4x3xf32>, tensor<3x5xf32>) -> tensor<2x4x5xf32>
  return %product : tensor<2x4x5xf32>
}
