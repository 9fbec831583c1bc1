func.func @main(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %y = "tf.WhileRegion"(%x) ({
  ^cond(%a: tensor<f32>):
    %go = "tf.Less"(%a, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^body(%a: tensor<f32>):
    %step = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    %next = "tf.AddV2"(%a, %step) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
