func.func @main(%x: tensor<6xf32>) -> tensor<f32> {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %mask = "tf.Greater"(%x, %zero) : (tensor<6xf32>, tensor<f32>) -> tensor<6xi1>
  %places = "tf.Where"(%mask) : (tensor<6xi1>) -> tensor<?x1xi64>
  %rows = "tf.Squeeze"(%places) {squeeze_dims = [1]} : (tensor<?x1xi64>) -> tensor<?xi64>
  %chosen = "tf.GatherV2"(%x, %rows, %axis) : (tensor<6xf32>, tensor<?xi64>, tensor<i32>) -> tensor<?xf32>
  %sum = "tf.Sum"(%chosen, %axis) : (tensor<?xf32>, tensor<i32>) -> tensor<f32>
  return %sum : tensor<f32>
}
