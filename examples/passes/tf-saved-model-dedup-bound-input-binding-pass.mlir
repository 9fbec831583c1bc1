!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<i32>, value = dense<1> : tensor<i32>} : () -> ()
  func.func @double(%a: !handle {tf_saved_model.bound_input = @v}, %b: !handle {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["double"]} {
    %x = "tf.ReadVariableOp"(%a) : (!handle) -> tensor<i32>
    "tf.AssignAddVariableOp"(%b, %x) : (!handle, tensor<i32>) -> ()
    return
  }
}
