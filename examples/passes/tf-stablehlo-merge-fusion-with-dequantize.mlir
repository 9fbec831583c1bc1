!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 1.0>>
!sums = tensor<1x2x!quant.uniform<i32:f32, 0.5>>
!r = tensor<1x2x!quant.uniform<i16:f32, 0.5>>
func.func @main(%x: !q) -> tensor<1x2xf32> {
  %w = stablehlo.constant() {value = dense<[[7, -3], [8, 2]]> : tensor<2x2xi8>} : () -> !w
  %0 = call @quantized_dot_general_fn_1(%x, %w) : (!q, !w) -> !r
  %y = stablehlo.uniform_dequantize %0 : (!r) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
func.func private @quantized_dot_general_fn_1(%x: !q, %w: !w) -> !r {
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!q, !w) -> !sums
  %y = stablehlo.uniform_quantize %sums : (!sums) -> !r
  return %y : !r
}
