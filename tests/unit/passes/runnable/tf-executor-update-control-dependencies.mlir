// before: tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) -> tensor<f32> {
  "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  %y = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  return %y : tensor<f32>
}
