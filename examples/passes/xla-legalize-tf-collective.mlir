func.func @main(%gradient: tensor<4xf32>) -> tensor<4xf32> {
  %groups = "tf.Const"() {value = dense<[[0, 1]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %mean = "tf.XlaAllReduce"(%gradient, %groups) {reduce_op = "Mean", mode = "CrossReplica"} : (tensor<4xf32>, tensor<1x2xi32>) -> tensor<4xf32>
  return %mean : tensor<4xf32>
}
