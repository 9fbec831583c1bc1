module attributes {tf_saved_model.semantics} {
  func.func @negate(%x: tensor<i32> {tf_saved_model.index_path = ["x"]}) -> (tensor<i32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["negate"]} {
    %y = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
    return %y : tensor<i32>
  }
}
