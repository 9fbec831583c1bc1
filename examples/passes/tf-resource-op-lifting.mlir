!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var) {
  "tf_device.cluster"() ({
    %old = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    %new = "tf.Square"(%old) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %new) : (!var, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
