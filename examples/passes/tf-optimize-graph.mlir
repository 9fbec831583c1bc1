!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!finer = tensor<1x2x!quant.uniform<i16:f32, 0.25>>
func.func @main(%stored: !q) -> tensor<1x2xf32> {
  %x = stablehlo.uniform_quantize %stored : (!q) -> !finer
  %y = stablehlo.uniform_dequantize %x : (!finer) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
