!variable = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() {
  %from = "tf.VarHandleOp"() {container = "", shared_name = "from"} : () -> !variable
  %to = "tf.VarHandleOp"() {container = "", shared_name = "to"} : () -> !variable
  %value = "tf.ReadVariableOp"(%from) : (!variable) -> tensor<f32>
  "tf.AssignVariableOp"(%to, %value) : (!variable, tensor<f32>) -> ()
  return
}
