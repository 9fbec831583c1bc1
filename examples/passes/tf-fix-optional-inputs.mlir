func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %keep = "tf.PlaceholderWithDefault"(%one) : (tensor<f32>) -> tensor<f32> loc("keep_prob")
  %0 = "tf.RealDiv"(%x, %keep) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
