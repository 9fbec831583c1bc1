func.func @main(%x: tensor<3xi32>, %n: tensor<i32>) -> tensor<i32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xi32>, tensor<0xi32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %length = "tf.TensorListLength"(%rows) : (tensor<!tf_type.variant<tensor<i32>>>) -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%scalar, %four) : (tensor<0xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %one = "tf.TensorListPushBack"(%empty, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %two = "tf.TensorListPushBack"(%one, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %rest, %last = "tf.TensorListPopBack"(%two, %scalar) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<0xi32>) -> (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>)
  return %last : tensor<i32>
}
