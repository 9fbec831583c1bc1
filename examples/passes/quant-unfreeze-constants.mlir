// options: size-threshold-in-bytes=8
module attributes {tf_saved_model.semantics} {
  func.func private @weights() -> tensor<3xi32> {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32> loc("kernel")
    return %w : tensor<3xi32>
  }
}
