module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
    %v = "tf.VarHandleOp"() {shared_name = "kernel"} : () -> tensor<!tf_type.resource<tensor<3xi32>>>
    "tf.AssignVariableOp"(%v, %w) : (tensor<!tf_type.resource<tensor<3xi32>>>, tensor<3xi32>) -> ()
    return
  }
}
