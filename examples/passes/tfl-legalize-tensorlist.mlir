func.func @main(%x: tensor<2xf32>) -> tensor<?x2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %most = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %most) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %list = "tf.TensorListPushBack"(%empty, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %all = "tf.TensorListStack"(%list, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<?x2xf32>
  return %all : tensor<?x2xf32>
}
