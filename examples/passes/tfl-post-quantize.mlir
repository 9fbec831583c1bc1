!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
!fine = tensor<2x!quant.uniform<i8:f32, 0.25>>
func.func @main(%x: !q) -> !fine {
  %0 = "tfl.relu"(%x) : (!q) -> !q
  %1 = "tfl.quantize"(%0) {qtype = !fine} : (!q) -> !fine
  return %1 : !fine
}
