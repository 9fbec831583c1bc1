!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
  func.func @start() attributes {tf_saved_model.exported_names = ["start"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %v:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
      %two:2 = tf_executor.island wraps "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
      %done = tf_executor.island wraps "tf.AssignVariableOp"(%v#0, %two#0) : (!var, tensor<f32>) -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @main() -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %y = tf_executor.graph {
      %v:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
      %read:2 = tf_executor.island wraps "tf.ReadVariableOp"(%v#0) : (!var) -> tensor<f32>
      tf_executor.fetch %read#0 : tensor<f32>
    }
    return %y : tensor<f32>
  }
}
