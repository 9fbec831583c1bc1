func.func @main(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %y:2 = call @step(%a, %b) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %y#0, %y#1 : tensor<f32>, tensor<f32>
}
func.func private @step(%x: tensor<f32>, %handed_back: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %negated, %handed_back : tensor<f32>, tensor<f32>
}
