func.func @main(%images: tensor<1x8x8x3xf32>, %filter: tensor<2x2x3x4xf32>) -> tensor<1x4x4x4xf32> {
  %y = "tf_device.cluster_func"(%images, %filter) {func = @stem} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<1x4x4x4xf32>
  return %y : tensor<1x4x4x4xf32>
}
func.func private @stem(%images: tensor<1x8x8x3xf32>, %filter: tensor<2x2x3x4xf32>) -> tensor<1x4x4x4xf32> {
  %y = "tf.Conv2D"(%images, %filter) {strides = [1, 2, 2, 1], padding = "VALID"} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<1x4x4x4xf32>
  return %y : tensor<1x4x4x4xf32>
}
