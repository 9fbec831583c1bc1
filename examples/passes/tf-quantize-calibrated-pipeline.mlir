// options: op-set=XLA
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantfork.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.MatMul"(%in, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
