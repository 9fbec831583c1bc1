func.func @main(%a0: tensor<2xf32>, %b0: tensor<2xf32>, %a1: tensor<2xf32>, %b1: tensor<2xf32>) -> tensor<4xf32> {
  %first = "tf.TPUPartitionedInputV2"(%a0, %b0) {partition_dims = [2]} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %second = "tf.TPUPartitionedInputV2"(%a1, %b1) {partition_dims = [2]} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %x = "tf.TPUReplicatedInput"(%first, %second) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}
