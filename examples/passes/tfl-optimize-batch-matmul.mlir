func.func @main(%tokens: tensor<1x5x2xf32>) -> tensor<1x5x3xf32> {
  %weights = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %projected = "tfl.batch_matmul"(%tokens, %weights) : (tensor<1x5x2xf32>, tensor<2x3xf32>) -> tensor<1x5x3xf32>
  return %projected : tensor<1x5x3xf32>
}
