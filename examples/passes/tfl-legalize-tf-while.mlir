func.func @main(%start: tensor<i32>) -> tensor<i32> {
  %last = "tf.While"(%start) {cond = @is_small, body = @grow, is_stateless = true} : (tensor<i32>) -> tensor<i32>
  return %last : tensor<i32>
}
func.func @is_small(%i: tensor<i32>) -> tensor<i1> {
  %limit = arith.constant dense<10> : tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func @grow(%i: tensor<i32>) -> tensor<i32> {
  %step = arith.constant dense<3> : tensor<i32>
  %next = "tf.AddV2"(%i, %step) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %next : tensor<i32>
}
