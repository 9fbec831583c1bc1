func.func @depthwise(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0], [0.5, 3.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %0 = "tf.PartitionedCall"(%x, %w) {f = @composite_depthwise_conv2d_fn_1, _tfl_quant_trait = "fully_quantizable"} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x4xf32>
  return %0 : tensor<1x2x2x4xf32>
}
func.func private @composite_depthwise_conv2d_fn_1(%x: tensor<1x2x2x2xf32>, %w: tensor<1x1x2x2xf32>) -> tensor<1x2x2x4xf32> {
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x4xf32>
  return %0 : tensor<1x2x2x4xf32>
}
