!list = tensor<!tf_type.variant<tensor<?xf32>>>
func.func @main(%short: tensor<2xf32>, %long: tensor<5xf32>) -> (!list, !list) {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%any, %any) : (tensor<i32>, tensor<i32>) -> !list
  %first = "tf.TensorListPushBack"(%empty, %short) : (!list, tensor<2xf32>) -> !list
  %second = "tf.TensorListPushBack"(%empty, %long) : (!list, tensor<5xf32>) -> !list
  return %first, %second : !list, !list
}
