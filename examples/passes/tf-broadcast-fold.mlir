func.func @main(%rows: tensor<4x3xf32>, %mean: tensor<3xf32>) -> tensor<4x3xf32> {
  %shape = "tf.Const"() <{value = dense<[4, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %means = "tf.BroadcastTo"(%mean, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %centred = "tf.Sub"(%rows, %means) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %centred : tensor<4x3xf32>
}
