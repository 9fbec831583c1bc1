func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %bias = stablehlo.constant dense<[[1.5, -2.0]]> : tensor<1x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2xf32>
  %product = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %sum = stablehlo.add %product, %bias : tensor<1x2xf32>
  %y = stablehlo.maximum %sum, %zero : tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
