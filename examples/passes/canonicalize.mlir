func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<i32>) {
  %one = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %same = "tf.Mul"(%one, %x) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %minus = "tf.Neg"(%y) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %sum = "tf.Add"(%same, %minus) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %size = "tf.Size"(%sum) : (tensor<2x3xf32>) -> tensor<i32>
  return %sum, %size : tensor<2x3xf32>, tensor<i32>
}
