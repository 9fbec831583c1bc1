func.func @main(%x: tensor<2x3xf32>, %bias: tensor<3xf32>) -> tensor<2x3xf32> {
  %sum = chlo.broadcast_add %x, %bias : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %angle = chlo.atan %sum : tensor<2x3xf32> -> tensor<2x3xf32>
  return %angle : tensor<2x3xf32>
}
