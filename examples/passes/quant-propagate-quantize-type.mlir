func.func @embedding(%scores: tensor<2xf32>) -> tensor<2xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %stored = "tf.Const"() {value = dense<[[2, -127], [1, 6]]> : tensor<2x2xi8>} : () -> tensor<2x2xi8>
  %table = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform} : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %id = "tf.ArgMax"(%scores, %axis) : (tensor<2xf32>, tensor<i32>) -> tensor<i32>
  %row = "tf.GatherV2"(%table, %id, %axis) : (tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2xf32>
  %0 = "tf.Tanh"(%row) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @composite_dequantize_uniform(%stored: tensor<*xi8>) -> tensor<*xf32> {
  %scale = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Cast"(%stored) : (tensor<*xi8>) -> tensor<*xf32>
  %1 = "tf.Mul"(%0, %scale) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
