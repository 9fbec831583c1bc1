!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %v = "tf.VarHandleOp"() {shared_name = "scale"} : () -> !handle
    %c = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignVariableOp"(%v, %c) : (!handle, tensor<i32>) -> ()
    return
  }
  func.func @get() -> (tensor<i32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["get"]} {
    %v = "tf.VarHandleOp"() {shared_name = "scale"} : () -> !handle
    %x = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<i32>
    return %x : tensor<i32>
  }
}
