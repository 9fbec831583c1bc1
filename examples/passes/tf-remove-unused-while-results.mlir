func.func @main(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %y:2 = "tf.WhileRegion"(%x, %x) ({
  ^cond(%a: tensor<f32>, %unused: tensor<f32>):
    %go = "tf.Less"(%a, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^body(%a: tensor<f32>, %unused: tensor<f32>):
    %next = "tf.Exp"(%a) : (tensor<f32>) -> tensor<f32>
    %wasted = "tf.Cos"(%unused) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next, %wasted) : (tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %y#0 : tensor<f32>
}
