func.func @main(%ids: tensor<2xi32>) -> tensor<2x16xf32> {
  %table = "tf.Const"() {value = dense<63.5> : tensor<64x16xf32>} : () -> tensor<64x16xf32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.GatherV2"(%table, %ids, %axis) : (tensor<64x16xf32>, tensor<2xi32>, tensor<i32>) -> tensor<2x16xf32>
  return %rows : tensor<2x16xf32>
}
