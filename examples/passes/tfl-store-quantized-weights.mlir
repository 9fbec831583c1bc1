!weights = tensor<3x!quant.uniform<i8:f32, 0.5>>

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %trained = arith.constant dense<[1.0, -2.5, 3.0]> : tensor<3xf32>
  %stored = "tfl.quantize"(%trained) {qtype = !weights} : (tensor<3xf32>) -> !weights
  %weights = "tfl.dequantize"(%stored) : (!weights) -> tensor<3xf32>
  %product = tfl.mul %x, %weights {fused_activation_function = "NONE"} : tensor<3xf32>
  return %product : tensor<3xf32>
}
