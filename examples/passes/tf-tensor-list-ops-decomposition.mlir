!list = tensor<!tf_type.variant<tensor<f32>>>
func.func @main(%x: tensor<f32>) -> tensor<?xf32> {
  %shape = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %room = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %room) : (tensor<0xi32>, tensor<i32>) -> !list
  %list = "tf.TensorListPushBack"(%empty, %x) : (!list, tensor<f32>) -> !list
  %all = "tf.TensorListStack"(%list, %shape) : (!list, tensor<0xi32>) -> tensor<?xf32>
  return %all : tensor<?xf32>
}
