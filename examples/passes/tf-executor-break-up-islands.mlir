!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %result, %done = tf_executor.island {
      %old = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
      "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
      tf_executor.yield %old : tensor<f32>
    }
    tf_executor.fetch %result : tensor<f32>
  }
  return %y : tensor<f32>
}
