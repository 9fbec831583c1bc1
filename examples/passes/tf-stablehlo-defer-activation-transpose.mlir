func.func @main(%x: tensor<1x3x3x2xf32>) -> tensor<1x2x3x3xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<1x2x3x3xf32>
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x3x3x2xf32>) -> tensor<1x2x3x3xf32>
  %1 = stablehlo.maximum %0, %zero : tensor<1x2x3x3xf32>
  return %1 : tensor<1x2x3x3xf32>
}
