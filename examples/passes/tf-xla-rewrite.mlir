!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%w, %x) {func = @scale} : (!var, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @scale(%w: !var, %x: tensor<f32>) -> tensor<f32> {
  %weight = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
