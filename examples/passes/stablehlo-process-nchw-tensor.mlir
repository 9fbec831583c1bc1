func.func @main(%x: tensor<1x2x3x3xf32>) -> tensor<1x1x3x2xf32> {
  %w = stablehlo.constant dense<[[[[1.0, 2.0]], [[3.0, 4.0]]]]> : tensor<1x2x1x2xf32>
  %b = stablehlo.constant dense<0.5> : tensor<1x1x3x2xf32>
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x3xf32>, tensor<1x2x1x2xf32>) -> tensor<1x1x3x2xf32>
  %1 = stablehlo.add %0, %b : tensor<1x1x3x2xf32>
  return %1 : tensor<1x1x3x2xf32>
}
