func.func @main(%table: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %ids = "tf.Const"() {value = dense<[2, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %rows = func.call @embed(%table, %ids) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %rows : tensor<2x2xf32>
}

func.func private @embed(%table: tensor<3x2xf32>, %ids: tensor<2xi32>) -> tensor<2x2xf32> attributes {tf._implements = "embedding_matmul"} {
  %depth = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %on = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %off = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %choices = "tf.OneHot"(%ids, %depth, %on, %off) : (tensor<2xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<2x3xf32>
  %rows = "tf.MatMul"(%choices, %table) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %rows : tensor<2x2xf32>
}
