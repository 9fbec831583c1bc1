module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %0 = "tf.PyFunc"(%x) {token = "pyfunc_0"} : (tensor<2xf32>) -> tensor<2xf32> loc("decode")
    %1 = "tf.ZeroOut"(%0) : (tensor<2xf32>) -> tensor<2xf32> loc("zero")
    return %1 : tensor<2xf32>
  }
}
