// options: quantization-method=drq target-opset=UNIFORM_QUANTIZED
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  return %x : tensor<2x2xf32>
}
