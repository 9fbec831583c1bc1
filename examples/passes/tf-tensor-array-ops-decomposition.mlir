!array = tensor<!tf_type.resource>
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %size = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %index = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %array, %made = "tf.TensorArrayV3"(%size) {dtype = i32} : (tensor<i32>) -> (!array, tensor<f32>)
  %written = "tf.TensorArrayWriteV3"(%array, %index, %x, %made) : (!array, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<f32>
  %y = "tf.TensorArrayReadV3"(%array, %index, %written) : (!array, tensor<i32>, tensor<f32>) -> tensor<i32>
  return %y : tensor<i32>
}
