func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tangent = "tf.Tan"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %negated = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %angle = "tf.Atan"(%negated) : (tensor<2xf32>) -> tensor<2xf32>
  %sum = tfl.add %tangent, %angle {fused_activation_function = "NONE"} : tensor<2xf32>
  return %sum : tensor<2xf32>
}
