func.func @main(%x: tensor<2xf32>) -> tensor<3x2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %last:3 = "tf.While"(%zero, %list, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>)
  %all = "tf.TensorListStack"(%last#1, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<3x2xf32>
  return %all : tensor<3x2xf32>
}
func.func private @more(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %written = "tf.TensorListSetItem"(%list, %i, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %twice = "tf.AddV2"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %next, %written, %twice : tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>
}
