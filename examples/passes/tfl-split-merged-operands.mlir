func.func @main(%x: tensor<3x1x2xf32>, %weights: tensor<2x2xf32>, %bias: tensor<2xf32>) -> tensor<3x1x2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x2xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %weights, %weights, %bias, %zeros) {fused_activation_function = "TANH", time_major = true} : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<3x1x2xf32>
  %z = "tfl.unidirectional_sequence_rnn"(%y, %weights, %weights, %bias, %zeros) {fused_activation_function = "TANH", time_major = true} : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<3x1x2xf32>
  return %z : tensor<3x1x2xf32>
}
