func.func @main(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %t = "mhlo.transpose"(%x) {permutation = dense<[1, 0]> : tensor<2xi64>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %y = mhlo.tanh %t : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
