func.func @main(%x: tensor<2x5xf32>, %weights: tensor<3x5xf32>, %any: tensor<?xf32>) -> (tensor<2x3xf32>, tensor<?xf32>) {
  %none = "tfl.no_value"() {value} : () -> none
  %product = "tfl.fully_connected"(%x, %weights, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x5xf32>, tensor<3x5xf32>, none) -> tensor<2x3xf32>
  %squashed = "tfl.tanh"(%product) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %negated = "tfl.neg"(%squashed) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %twice = tfl.add %any, %any {fused_activation_function = "NONE"} : tensor<?xf32>
  return %negated, %twice : tensor<2x3xf32>, tensor<?xf32>
}
