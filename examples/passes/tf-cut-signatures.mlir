// options: outputs=features=hidden
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %0 = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("model/hidden/Neg")
    %1 = "tf.Relu"(%0) : (tensor<2xf32>) -> tensor<2xf32> loc("model/hidden/Relu")
    %2 = "tf.Softmax"(%1) : (tensor<2xf32>) -> tensor<2xf32> loc("model/head/Softmax")
    return %2 : tensor<2xf32>
  }
}
