// options: post-training-quantize
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantization.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = "tf.PartitionedCall"(%in, %w) {f = @composite_matmul_fn_1, _tfl_quant_trait = "fully_quantizable"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantization.stats"(%product) {layerStats = dense<[-125.0, 130.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func private @composite_matmul_fn_1(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {tf_quant.composite_function} {
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
