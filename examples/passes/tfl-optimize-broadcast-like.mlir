func.func @main(%rows: tensor<4x3xf32>, %mean: tensor<3xf32>) -> tensor<4x3xf32> {
  %shape = arith.constant dense<[4, 3]> : tensor<2xi32>
  %means = "tfl.broadcast_to"(%mean, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %centred = tfl.sub %rows, %means {fused_activation_function = "NONE"} : tensor<4x3xf32>
  return %centred : tensor<4x3xf32>
}
