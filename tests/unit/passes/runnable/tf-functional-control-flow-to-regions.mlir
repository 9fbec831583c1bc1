func.func private @grow(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @shrink(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func @main(%is_small: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf.If"(%is_small, %x) {then_branch = @grow, else_branch = @shrink, is_stateless = true} : (tensor<i1>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
