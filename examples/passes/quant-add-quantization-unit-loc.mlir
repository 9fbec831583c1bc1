func.func @dense(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc(fused["MatMul:", "dense/MatMul"])
  return %0 : tensor<1x2xf32>
}
