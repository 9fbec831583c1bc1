!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) {
  "tf.AssignSubVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  "tf_device.cluster"() ({
    "tf.AssignAddVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
