func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %last = "tf.VarHandleOp"() {shared_name = "last"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  "tf.AssignVariableOp"(%last, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  %y = "tf.ReadVariableOp"(%last) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
