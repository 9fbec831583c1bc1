func.func @main(%x: tensor<*xf32>) -> (tensor<*xf32> {tf.constraint = "shape"}) {
  return %x : tensor<*xf32>
}
