!count = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "count", type = tensor<i32>, value = dense<7> : tensor<i32>} : () -> ()
  func.func @add(%n: tensor<i32> {tf_saved_model.index_path = ["n"]}, %count: !count {tf_saved_model.bound_input = @count}) -> (tensor<i32> {tf_saved_model.index_path = ["total"]}) attributes {tf_saved_model.exported_names = ["add"]} {
    "tf.AssignAddVariableOp"(%count, %n) : (!count, tensor<i32>) -> ()
    %total = "tf.ReadVariableOp"(%count) : (!count) -> tensor<i32>
    return %total : tensor<i32>
  }
}
