func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %rounded_stored = "quantization.qcast"(%bits) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 1.0>>
  %rounded = "quantization.dcast"(%rounded_stored) : (tensor<2x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<2x2xf32>
  %y = "tf.Neg"(%rounded) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
