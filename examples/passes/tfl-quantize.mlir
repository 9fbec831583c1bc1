!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%stored: !q) -> !q {
  %x = "tfl.dequantize"(%stored) : (!q) -> tensor<2xf32>
  %offset = arith.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %0 = "tfl.quantize"(%offset) {qtype = !q} : (tensor<2xf32>) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> tensor<2xf32>
  %sum = tfl.add %x, %1 {fused_activation_function = "NONE"} : tensor<2xf32>
  %2 = "tfl.quantize"(%sum) {qtype = !q} : (tensor<2xf32>) -> !q
  return %2 : !q
}
