func.func @kept(%x: tensor<3xf32>) -> tensor<3xf32> {
  %w = "tf.Const"() {value = dense<[1.0, 2.0, 4.0]> : tensor<3xf32>} : () -> tensor<3xf32> loc("w")
  return %w : tensor<3xf32>
}
func.func private @unused() {
  return
}
