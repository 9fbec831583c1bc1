!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %rate: tensor<f32>, %gradient: tensor<f32>) {
  "tf.ResourceApplyGradientDescent"(%v, %rate, %gradient) : (!var, tensor<f32>, tensor<f32>) -> ()
  return
}
