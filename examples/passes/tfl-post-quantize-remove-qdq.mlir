!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%stored: !q) -> tensor<2xf32> {
  %x = "tfl.dequantize"(%stored) : (!q) -> tensor<2xf32>
  %whole = "tfl.floor"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %0 = "tfl.quantize"(%whole) {qtype = !q, volatile} : (tensor<2xf32>) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
