!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %w:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> !var
    %again:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> !var
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%w#0, %x) : (!var, tensor<f32>) -> ()
    %value:2 = tf_executor.island(%set) wraps "tf.ReadVariableOp"(%again#0) : (!var) -> tensor<f32>
    tf_executor.fetch %value#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
