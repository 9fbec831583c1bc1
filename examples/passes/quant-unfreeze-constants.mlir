// options: size-threshold-in-bytes=8
module attributes {tf_saved_model.semantics} {
  func.func @weights() -> (tensor<3xi32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["weights"]} {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32> loc("kernel")
    return %w : tensor<3xi32>
  }
}
