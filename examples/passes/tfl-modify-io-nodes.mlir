// options: test-io-types=int8,uint8
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %stored = "tfl.quantize"(%x) {qtype = tensor<4x!quant.uniform<i8:f32, 0.5:-3>>} : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %positive = "tfl.relu"(%stored) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %y = "tfl.dequantize"(%positive) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
