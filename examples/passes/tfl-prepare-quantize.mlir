// options: quantize-signed
func.func @main(%stored: tensor<1x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<1x2xf32> {
  %x = "tfl.dequantize"(%stored) : (tensor<1x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<1x2xf32>
  %w = arith.constant dense<[[127.0, -3.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
