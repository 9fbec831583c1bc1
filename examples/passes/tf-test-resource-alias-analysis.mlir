!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%given: !var) {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !var
  %same = "tf.Identity"(%v) : (!var) -> !var
  return
}
