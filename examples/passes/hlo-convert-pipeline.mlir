module attributes {tf_saved_model.semantics} {
  func.func @main(%x: tensor<2x3xf32> {tf_saved_model.index_path = ["x"]})
      -> (tensor<2xf32> {tf_saved_model.index_path = ["mean"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %0 = "tf.Mean"(%x, %axis) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
