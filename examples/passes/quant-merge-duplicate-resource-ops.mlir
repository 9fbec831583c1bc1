!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() {
  tf_executor.graph {
    %w:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> !handle
    %again:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> !handle
    %value:2 = tf_executor.island wraps "tf.ReadVariableOp"(%again#0) : (!handle) -> tensor<f32>
  }
  return
}
