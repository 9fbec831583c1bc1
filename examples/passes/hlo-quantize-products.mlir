!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%stored: !q) -> tensor<1x2xf32> {
  %x = stablehlo.uniform_dequantize %stored : (!q) -> tensor<1x2xf32>
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
