module attributes {tf_saved_model.semantics} {
  func.func @serve(%y: tensor<2xf32> {tf_saved_model.index_path = ["y"]}, %x: tensor<f32> {tf_saved_model.index_path = ["x"]})
      -> (tensor<2xf32> {tf_saved_model.index_path = ["sum"]}, tensor<f32> {tf_saved_model.index_path = ["first"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.AddV2"(%y, %x) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    return %0, %x : tensor<2xf32>, tensor<f32>
  }
}
