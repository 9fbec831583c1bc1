!q = tensor<2x!quant.uniform<i8:f32, 0.03125>>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.quantize"(%x) {qtype = !q} : (tensor<2xf32>) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> tensor<2xf32>
  %2 = "tfl.abs"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  %3 = "tfl.quantize"(%2) {qtype = !q} : (tensor<2xf32>) -> !q
  %4 = "tfl.dequantize"(%3) : (!q) -> tensor<2xf32>
  return %4 : tensor<2xf32>
}
