func.func @main(%image: tensor<1x3x4x6xf32>) -> tensor<1x3x2x3xf32> {
  %pooled = "tf.AvgPool"(%image) {data_format = "NCHW", ksize = [1, 1, 2, 2], padding = "VALID", strides = [1, 1, 2, 2]} : (tensor<1x3x4x6xf32>) -> tensor<1x3x2x3xf32>
  return %pooled : tensor<1x3x2x3xf32>
}
