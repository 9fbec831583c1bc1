// The check knows arguments and results by their keys, so these have the names that they get without one.
module attributes {tf_saved_model.semantics} {
  func.func @negate(%x: tensor<i32> {tf_saved_model.index_path = ["in0"]}) -> (tensor<i32> {tf_saved_model.index_path = ["out0"]})
      attributes {tf_saved_model.exported_names = ["negate"]} {
    %y = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
    return %y : tensor<i32>
  }
}
