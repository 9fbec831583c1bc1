func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %chosen = "tfl.if"(%flag) ({
    %twice = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%twice) : (tensor<2xf32>) -> ()
  }, {
    "tfl.yield"(%y) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return %chosen : tensor<2xf32>
}
