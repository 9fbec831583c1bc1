func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %left = "tfl.transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %right = "tfl.transpose"(%y, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %difference = tfl.sub %left, %right {fused_activation_function = "NONE"} : tensor<3x2xf32>
  return %difference : tensor<3x2xf32>
}
