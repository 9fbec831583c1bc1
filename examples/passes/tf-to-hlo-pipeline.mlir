module attributes {tf.versions = {producer = 1000 : i32}} {
  func.func @main(%x: tensor<2xf32>) -> tensor<3x2xf32> {
    %shape = "tf.Shape"(%x) : (tensor<2xf32>) -> tensor<1xi32>
    %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %empty = "tf.TensorListReserve"(%shape, %three) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
    %list = "tf.TensorListSetItem"(%empty, %one, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
    %0 = "tf.TensorListStack"(%list, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<3x2xf32>
    return %0 : tensor<3x2xf32>
  }
}
