// options: force-data-format=NCHW
func.func @main(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %conv : tensor<1x4x6x2xf32>
}
