func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32> loc("scale")
  %y = "tf.Mul"(%x, %c) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32> loc("scale")
  return %y : tensor<2xf32>
}
