!variable = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() -> tensor<f32> {
  %step = "tf.VarHandleOp"() {container = "", shared_name = "step"} : () -> !variable
  %value = call @read(%step) : (!variable) -> tensor<f32>
  return %value : tensor<f32>
}
func.func private @read(%handle: !variable) -> tensor<f32> {
  %value = "tf.ReadVariableOp"(%handle) : (!variable) -> tensor<f32>
  return %value : tensor<f32>
}
