func.func @main(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x4x6xf32> {
  %relu = "tf.Relu"(%x) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%relu, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  return %t : tensor<1x2x4x6xf32>
}
