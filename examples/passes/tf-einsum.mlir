func.func @main(%queries: tensor<2x5x4x8xf32>, %keys: tensor<2x7x4x8xf32>) -> tensor<2x4x5x7xf32> {
  %scores = "tf.Einsum"(%queries, %keys) <{equation = "bqhd,bkhd->bhqk"}> : (tensor<2x5x4x8xf32>, tensor<2x7x4x8xf32>) -> tensor<2x4x5x7xf32>
  return %scores : tensor<2x4x5x7xf32>
}
