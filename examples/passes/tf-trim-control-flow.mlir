func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %limit = "tf.Const"() {value = dense<9.0> : tensor<f32>} : () -> tensor<f32>
  %step = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %r:3 = "tf.WhileRegion"(%x, %step, %limit) ({
  ^bb0(%sum: tensor<f32>, %fixed: tensor<f32>, %unused: tensor<f32>):
    %go = "tf.Less"(%sum, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%sum: tensor<f32>, %fixed: tensor<f32>, %unused: tensor<f32>):
    %next = "tf.AddV2"(%sum, %fixed) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %other = "tf.Sin"(%unused) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next, %fixed, %other) : (tensor<f32>, tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return %r#0 : tensor<f32>
}
