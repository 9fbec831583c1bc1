module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<i32>, value = dense<0> : tensor<i32>} : () -> ()
  func.func @add(%x: tensor<i32> {tf_saved_model.index_path = ["x"]}, %total: tensor<!tf_type.resource<tensor<i32>>> {tf_saved_model.bound_input = @total})
      attributes {tf_saved_model.exported_names = ["add"]} {
    "tf.AssignAddVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    return
  }
}
