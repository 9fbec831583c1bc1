module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %v = "tf.VarHandleOp"() {shared_name = "steps"} : () -> tensor<!tf_type.resource<tensor<i32>>>
    %c = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignVariableOp"(%v, %c) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    return
  }
}
