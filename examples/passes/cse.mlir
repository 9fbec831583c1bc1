func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %sum = "tf.AddV2"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %same = "tf.AddV2"(%y, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %square = "tf.Mul"(%sum, %same) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %square : tensor<f32>
}
