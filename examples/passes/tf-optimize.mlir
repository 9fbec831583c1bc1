func.func @main(%image: tensor<1x8x8x1xf32>) -> tensor<1x8x8x2xf32> {
  %filter = arith.constant dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>
  %scale = arith.constant dense<[10.0, 100.0]> : tensor<2xf32>
  %conv = "tf.Conv2D"(%image, %filter) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x8x8x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x8x8x2xf32>
  %scaled = "tf.Mul"(%conv, %scale) : (tensor<1x8x8x2xf32>, tensor<2xf32>) -> tensor<1x8x8x2xf32>
  return %scaled : tensor<1x8x8x2xf32>
}
