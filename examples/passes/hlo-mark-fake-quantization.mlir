func.func @main(%input: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %x = "tf.FakeQuantWithMinMaxArgs"(%input) {min = -4.0 : f32, max = 3.96875 : f32} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %w = "tf.Const"() {value = dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
