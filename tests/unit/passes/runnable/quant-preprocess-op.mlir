// Reshaping a filter is a hazard, which a lit test checks under --safe.
func.func @constant() -> tensor<2xf32> {
  %0 = "tf.Const"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
