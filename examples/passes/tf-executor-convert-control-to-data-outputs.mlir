!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) {
  tf_executor.graph {
    %out:2, %done = tf_executor.island wraps "tf.While"(%v, %x) {cond = @more, body = @step, is_stateless = false} : (!var, tensor<f32>) -> (!var, tensor<f32>)
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
func.func private @step(%v: !var, %x: tensor<f32>) -> (!var, tensor<f32>) {
  %next:2 = tf_executor.graph {
    %added = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    %less:2 = tf_executor.island wraps "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %v, %less#0, %added : !var, tensor<f32>, !tf_executor.control
  }
  return %next#0, %next#1 : !var, tensor<f32>
}
func.func private @more(%v: !var, %x: tensor<f32>) -> tensor<f32> {
  %nonzero = tf_executor.graph { tf_executor.fetch %x : tensor<f32> }
  return %nonzero : tensor<f32>
}
