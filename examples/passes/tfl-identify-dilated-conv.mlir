func.func @main(%image: tensor<1x6x6x1xf32>, %filter: tensor<3x3x1x2xf32>) -> tensor<1x6x6x2xf32> {
  %blocks = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %paddings = "tf.Const"() {value = dense<2> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %crops = "tf.Const"() {value = dense<0> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %parts = "tf.SpaceToBatchND"(%image, %blocks, %paddings) : (tensor<1x6x6x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x5x5x1xf32>
  %features = "tf.Conv2D"(%parts, %filter) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<4x5x5x1xf32>, tensor<3x3x1x2xf32>) -> tensor<4x3x3x2xf32>
  %result = "tf.BatchToSpaceND"(%features, %blocks, %crops) : (tensor<4x3x3x2xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x6x6x2xf32>
  return %result : tensor<1x6x6x2xf32>
}
