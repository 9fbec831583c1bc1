!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) {
  %new = "tf_device.cluster_func"(%x) {func = @step} : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %new) : (!var, tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
