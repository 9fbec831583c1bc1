func.func @main(%left: tensor<4x3xf32>, %right: tensor<4x3xf32>) -> tensor<4x6xf32> {
  %whole = "tf.TPUPartitionedInput"(%left, %right) {partition_dim = 1} : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x6xf32>
  return %whole : tensor<4x6xf32>
}
