func.func @main(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %rate = "tf.VarHandleOp"() {container = "", shared_name = "rate"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %y = "tf.WhileRegion"(%x) ({
  ^cond(%a: tensor<f32>):
    %go = "tf.Less"(%a, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^body(%a: tensor<f32>):
    %step = "tf.ReadVariableOp"(%rate) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %next = "tf.AddV2"(%a, %step) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next) : (tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
