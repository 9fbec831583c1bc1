// options: exclude=main
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = func.call @helper(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func @helper(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
