!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() {
  %v = "tf.VarHandleOp"() {shared_name = "v", device = "/GPU:1"} : () -> !var
  %same = call @pass_on(%v) : (!var) -> !var
  return
}
func.func private @pass_on(%v: !var) -> !var {
  %same = "tf.Identity"(%v) : (!var) -> !var
  return %same : !var
}
