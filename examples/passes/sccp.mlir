func.func @main() -> tensor<i32> {
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %nine = func.call @square(%three) : (tensor<i32>) -> tensor<i32>
  return %nine : tensor<i32>
}
func.func private @square(%x: tensor<i32>) -> tensor<i32> {
  %y = "tf.Mul"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}
