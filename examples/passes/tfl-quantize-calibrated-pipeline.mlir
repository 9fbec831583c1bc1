func.func @main(%ids: tensor<2xi32>) -> tensor<2xf32> {
  %table = arith.constant dense<[-64.0, 0.5, 7.0, 63.5]> : tensor<4xf32>
  %picked = "tfl.gather"(%table, %ids) {axis = 0 : i32} : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xf32>
  %y = "quantfork.stats"(%picked) {layerStats = dense<[-64.0, 63.5]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
