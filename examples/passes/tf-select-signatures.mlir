// options: names=negate
module attributes {tf_saved_model.semantics} {
  func.func @negate(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["negate"]} {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
  func.func @ping() attributes {tf_saved_model.exported_names = ["ping"]} {
    return
  }
}
