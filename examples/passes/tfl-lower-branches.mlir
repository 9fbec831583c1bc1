func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %index = "tf.Cast"(%flag) : (tensor<i1>) -> tensor<i32>
  %y = "tf.Case"(%index, %x) {branches = [@negate, @square], is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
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
