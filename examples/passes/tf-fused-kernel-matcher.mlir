func.func @main(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %v: tensor<2xf32>) -> tensor<2x2xf32> {
  %product = "tf.MatMul"(%x, %w) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %biased = "tf.BiasAdd"(%product, %v) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %relu = "tf.Relu"(%biased) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %relu : tensor<2x2xf32>
}
