module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<2xf32> {tf_saved_model.index_path = ["pixels"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["class scores"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %y = "tf.Softmax"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }
}
