func.func @main(%ok: tensor<i1>, %variable: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  "tf.Assert"(%ok, %ok) : (tensor<i1>, tensor<i1>) -> ()
  %0 = "tf.ReadVariableOp"(%variable) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
