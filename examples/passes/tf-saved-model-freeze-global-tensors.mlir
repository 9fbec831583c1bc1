!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "scale", type = tensor<f32>, value = dense<0.5> : tensor<f32>} : () -> ()
  func.func @get(%scale: !handle {tf_saved_model.bound_input = @scale}) -> (tensor<f32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["get"]} {
    %value = "tf.ReadVariableOp"(%scale) : (!handle) -> tensor<f32>
    return %value : tensor<f32>
  }
}
