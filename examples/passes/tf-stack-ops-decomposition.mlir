!stack = tensor<!tf_type.resource>
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %room = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %stack = "tf.StackV2"(%room) {elem_type = i32} : (tensor<i32>) -> !stack
  %pushed = "tf.StackPushV2"(%stack, %x) : (!stack, tensor<i32>) -> tensor<i32>
  %top = "tf.StackPopV2"(%stack) : (!stack) -> tensor<i32>
  return %top : tensor<i32>
}
