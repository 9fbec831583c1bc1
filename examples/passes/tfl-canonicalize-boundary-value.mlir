func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %floor = arith.constant dense<[0xFF800000, 1.0]> : tensor<2xf32>
  %clipped = "tfl.maximum"(%x, %floor) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %clipped : tensor<2xf32>
}
