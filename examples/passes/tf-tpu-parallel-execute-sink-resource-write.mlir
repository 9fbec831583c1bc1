func.func @main(%x: tensor<f32>, %variable: tensor<!tf_type.resource<tensor<f32>>>) {
  %y = "tf_device.parallel_execute"() ({
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %negated : tensor<f32>
  }) : () -> tensor<f32>
  "tf.AssignVariableOp"(%variable, %y) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
