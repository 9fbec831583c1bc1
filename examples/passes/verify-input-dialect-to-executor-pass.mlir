func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %sum = arith.addf %x, %x : tensor<f32>
  %y = "tf.Sin"(%sum) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
