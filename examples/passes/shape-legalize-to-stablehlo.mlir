func.func @main(%x: tensor<?x4xf32>, %bias: tensor<4xf32>) -> tensor<?x4xf32> {
  %shape = shape.shape_of %x : tensor<?x4xf32> -> tensor<2xindex>
  %spread = stablehlo.dynamic_broadcast_in_dim %bias, %shape, dims = [1] : (tensor<4xf32>, tensor<2xindex>) -> tensor<?x4xf32>
  %y = stablehlo.add %x, %spread : tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}
