func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %in_stored = "quantization.qcast"(%x) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 1.0>>
  %in = "quantization.dcast"(%in_stored) : (tensor<2x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<2x2xf32>
  %moved = "tf.Identity"(%in) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_stored = "quantization.qcast"(%moved) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 1.0>>
  %y = "quantization.dcast"(%y_stored) : (tensor<2x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
