// options: values=keep_prob=1
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}, %p: tensor<f32> {tf_saved_model.index_path = ["keep_prob"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %y = "tf.Mul"(%x, %p) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }
}
