func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %total = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %read = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %square = "tf.Mul"(%read, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %square : tensor<f32>
}
