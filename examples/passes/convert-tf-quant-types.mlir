func.func @main(%x: tensor<4xi8>) -> tensor<4xf32> {
  %0 = "tf.Cast"(%x) : (tensor<4xi8>) -> tensor<4x!tf_type.qint8>
  %1 = "tf.Identity"(%0) : (tensor<4x!tf_type.qint8>) -> tensor<4x!tf_type.qint8>
  %2 = "tf.Cast"(%1) : (tensor<4x!tf_type.qint8>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
