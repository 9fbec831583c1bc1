!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %w: !var, %x: tensor<f32>) {
  tf_executor.graph {
    %first = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    %other = tf_executor.island(%first) wraps "tf.AssignVariableOp"(%w, %x) : (!var, tensor<f32>) -> ()
    %again = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    tf_executor.fetch
  }
  return
}
