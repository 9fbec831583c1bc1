module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf.entry_function = {inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["serve"]} {
    %y = "tf.Relu"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
