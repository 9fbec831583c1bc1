func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.While"(%x) {cond = @test, body = @step, is_stateless = true} : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
func.func private @test(tensor<*xf32>) -> tensor<i1>
func.func private @step(tensor<*xf32>) -> tensor<*xf32>
