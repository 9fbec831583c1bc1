func.func @main(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %relu : tensor<1x4x6x2xf32>
}
