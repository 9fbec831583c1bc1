func.func @main(%x: tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %host = "tf.While"(%x) {cond = @test, body = @step, is_stateless = true, shape_invariant} : (tensor<*xf32>) -> tensor<*xf32>
  %device = "tf_device.cluster"() ({
    %y = "tf.While"(%x) {cond = @test, body = @step, is_stateless = true, shape_invariant} : (tensor<*xf32>) -> tensor<*xf32>
    tf_device.return %y : tensor<*xf32>
  }) : () -> tensor<*xf32>
  return %host, %device : tensor<*xf32>, tensor<*xf32>
}
func.func private @test(tensor<*xf32>) -> tensor<i1>
func.func private @step(tensor<*xf32>) -> tensor<*xf32>
