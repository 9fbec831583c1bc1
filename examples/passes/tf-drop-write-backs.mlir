func.func @main(%variable: tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32> {
  %value = "tf.ReadVariableOp"(%variable) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  "tf.AssignVariableOp"(%variable, %value) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  return %value : tensor<2xf32>
}
