func.func @main(%x: tensor<2xf32>, %c: tensor<i1>) -> tensor<2xf32> {
  "tf.Assert"(%c, %x) {summarize = 3} : (tensor<i1>, tensor<2xf32>) -> ()
  %0 = "tf.CheckNumerics"(%x) {message = "m"} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Neg"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
