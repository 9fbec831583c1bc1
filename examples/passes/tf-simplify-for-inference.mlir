func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %order = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %turned = "tf.Transpose"(%x, %order) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<*xf32>
  %stopped = "tf.StopGradient"(%turned) : (tensor<*xf32>) -> tensor<*xf32>
  %active = "tf.Relu"(%stopped) : (tensor<*xf32>) -> tensor<*xf32>
  %y = "tf.Transpose"(%active, %order) : (tensor<*xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
