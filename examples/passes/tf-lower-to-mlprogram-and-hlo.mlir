module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<2xf32>, value = dense<0.0> : tensor<2xf32>} : () -> ()
  func.func @add(%x: tensor<2xf32> {tf_saved_model.index_path = ["in0"]}, %total: tensor<!tf_type.resource<tensor<2xf32>>> {tf_saved_model.bound_input = @total}) -> (tensor<2xf32> {tf_saved_model.index_path = ["out0"]}) attributes {tf_saved_model.exported_names = ["add"]} {
    "tf.AssignAddVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
    %sum = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
    return %sum : tensor<2xf32>
  }
}
