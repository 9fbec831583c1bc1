func.func @main(%ids: tensor<2xi32>) -> tensor<2x32xf32> {
  %table = arith.constant dense<63.5> : tensor<64x32xf32>
  %rows = "tfl.gather"(%table, %ids) {axis = 0 : i32} : (tensor<64x32xf32>, tensor<2xi32>) -> tensor<2x32xf32>
  return %rows : tensor<2x32xf32>
}
