!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "last", type = tensor<i32>, value = dense<7> : tensor<i32>} : () -> ()
  func.func @swap(%x: tensor<i32> {tf_saved_model.index_path = ["x"]}, %last: !handle {tf_saved_model.bound_input = @last})
      -> (tensor<i32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["swap"]} {
    %old = "tf.ReadVariableOp"(%last) : (!handle) -> tensor<i32>
    "tf.AssignVariableOp"(%last, %x) : (!handle, tensor<i32>) -> ()
    return %old : tensor<i32>
  }
}
