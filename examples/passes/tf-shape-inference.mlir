module attributes {tf.versions = {producer = 1882 : i32}} {
  func.func @main(%images: tensor<8x4x4x3xf32>) -> tensor<*xf32> {
    %sizes = "tf.Const"() {value = dense<[8, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
    %rows = "tf.Reshape"(%images, %sizes) : (tensor<8x4x4x3xf32>, tensor<2xi32>) -> tensor<*xf32>
    %active = "tf.Relu"(%rows) : (tensor<*xf32>) -> tensor<*xf32>
    return %active : tensor<*xf32>
  }
}
