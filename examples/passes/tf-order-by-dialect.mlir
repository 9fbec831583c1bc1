func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %y = "tf.Sub"(%x, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %two = arith.constant dense<2.0> : tensor<f32>
  %z = "tf.Mul"(%y, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
