func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %stored = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.125:3>>
  %rounded = stablehlo.uniform_dequantize %stored : (tensor<4x!quant.uniform<i8:f32, 0.125:3>>) -> tensor<4xf32>
  return %rounded : tensor<4xf32>
}
