!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %reset: tensor<i1>, %x: tensor<f32>) {
  "tf.IfRegion"(%reset) ({
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}
