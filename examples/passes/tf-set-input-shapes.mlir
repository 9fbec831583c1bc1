// options: batch-size=3
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<?x2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<?x2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %y = "tf.Neg"(%x) : (tensor<?x2xf32>) -> tensor<?x2xf32>
    return %y : tensor<?x2xf32>
  }
}
