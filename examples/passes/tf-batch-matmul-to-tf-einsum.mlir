func.func @main(%x: tensor<8x2x3xf32>, %y: tensor<8x4x3xf32>) -> tensor<8x2x4xf32> {
  %product = "tf.BatchMatMulV2"(%x, %y) <{adj_y = true}> : (tensor<8x2x3xf32>, tensor<8x4x3xf32>) -> tensor<8x2x4xf32>
  return %product : tensor<8x2x4xf32>
}
