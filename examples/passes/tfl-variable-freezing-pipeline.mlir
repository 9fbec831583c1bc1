module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "gain", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @get(%gain: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @gain})
      -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["get"]} {
    %y = "tf.ReadVariableOp"(%gain) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
