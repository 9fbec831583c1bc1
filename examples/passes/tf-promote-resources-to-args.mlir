!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %w: !var, %x: tensor<f32>) -> tensor<f32> {
  %old = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%w, %x) : (!var, tensor<f32>) -> ()
  return %old : tensor<f32>
}
