func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %squared = "tf.Square"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %quotient = "tf.DivNoNan"(%squared, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %quotient : tensor<4xf32>
}
