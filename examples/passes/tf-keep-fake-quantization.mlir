func.func @main() -> tensor<2xf32> {
  %w = "tf.Const"() {value = dense<[0.3, -0.7]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxArgs"(%w) {min = -1.0 : f32, max = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
