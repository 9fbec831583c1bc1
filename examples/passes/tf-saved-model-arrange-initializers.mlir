!count = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %count = "tf.VarHandleOp"() {container = "", shared_name = "count"} : () -> !count
    %seven = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignVariableOp"(%count, %seven) : (!count, tensor<i32>) -> ()
    "tf.AssignAddVariableOp"(%count, %seven) : (!count, tensor<i32>) -> ()
    return
  }
  func.func @get() -> (tensor<i32> {tf_saved_model.index_path = ["count"]}) attributes {tf_saved_model.exported_names = ["get"]} {
    %count = "tf.VarHandleOp"() {container = "", shared_name = "count"} : () -> !count
    %value = "tf.ReadVariableOp"(%count) : (!count) -> tensor<i32>
    return %value : tensor<i32>
  }
}
