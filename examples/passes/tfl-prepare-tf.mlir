func.func @main(%image: tensor<1x4x4x1xf32>) -> tensor<1x3x3x2xf32> {
  %filter = "tf.Const"() {value = dense<[[[[1.0, 2.0]], [[3.0, 4.0]]], [[[5.0, 6.0]], [[7.0, 8.0]]]]> : tensor<2x2x1x2xf32>} : () -> tensor<2x2x1x2xf32>
  %features = "tf.Conv2D"(%image, %filter) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x4x4x1xf32>, tensor<2x2x1x2xf32>) -> tensor<1x3x3x2xf32>
  %result = "tf.StopGradient"(%features) : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return %result : tensor<1x3x3x2xf32>
}
