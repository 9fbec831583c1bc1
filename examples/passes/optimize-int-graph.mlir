func.func @main(%x: tensor<3x4xi8>, %w: tensor<4x2xi8>, %offset: tensor<2xi32>, %bias: tensor<2xi32>) -> tensor<3x2xi32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x4xi8>, tensor<4x2xi8>) -> tensor<3x2xi32>
  %1 = chlo.broadcast_subtract %0, %offset : (tensor<3x2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %2 = chlo.broadcast_add %1, %bias : (tensor<3x2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  return %2 : tensor<3x2xi32>
}
