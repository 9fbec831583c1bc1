!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) {
  tf_device.replicate {n = 2 : i32} {
    %y = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %y) : (!var, tensor<f32>) -> ()
    tf_device.return
  }
  return
}
