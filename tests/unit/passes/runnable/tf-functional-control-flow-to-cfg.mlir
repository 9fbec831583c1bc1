func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.While"(%x) {cond = @test, body = @step, is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @test(%x: tensor<f32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<100.0> : tensor<f32>} : () -> tensor<f32>
  %more = "tf.Less"(%x, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
