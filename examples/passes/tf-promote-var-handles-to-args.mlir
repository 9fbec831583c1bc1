!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "bias"} : () -> !var
  %bias = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  return %bias : tensor<f32>
}
