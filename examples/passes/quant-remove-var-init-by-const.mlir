module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore(%path: tensor<!tf_type.string> {tf_saved_model.index_path = ["__tf_file_prefix"]})
      attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
    %v = "tf.VarHandleOp"() {shared_name = "kernel"} : () -> tensor<!tf_type.resource<tensor<3xi32>>>
    "tf.AssignVariableOp"(%v, %w) : (tensor<!tf_type.resource<tensor<3xi32>>>, tensor<3xi32>) -> ()
    %key = "tf.Const"() {value = dense<"kernel"> : tensor<1x!tf_type.string>} : () -> tensor<1x!tf_type.string>
    %whole = "tf.Const"() {value = dense<""> : tensor<1x!tf_type.string>} : () -> tensor<1x!tf_type.string>
    %saved = "tf.RestoreV2"(%path, %key, %whole) : (tensor<!tf_type.string>, tensor<1x!tf_type.string>, tensor<1x!tf_type.string>) -> tensor<3xi32>
    "tf.AssignVariableOp"(%v, %saved) : (tensor<!tf_type.resource<tensor<3xi32>>>, tensor<3xi32>) -> ()
    return
  }
}
