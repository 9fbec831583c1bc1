func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %flag = arith.constant dense<false> : tensor<i1>
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
