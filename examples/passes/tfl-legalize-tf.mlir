func.func @main(%x: tensor<1x3xf32>, %w: tensor<2x3xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  %product = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<1x2xf32>
  %sum = "tf.BiasAdd"(%product, %b) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %y = "tf.Sigmoid"(%sum) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
