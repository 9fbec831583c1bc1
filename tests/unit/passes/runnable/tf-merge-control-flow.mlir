!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%is_training: tensor<i1>, %v: !var, %x: tensor<f32>) {
  "tf_device.cluster"() ({
    "tf.IfRegion"(%is_training) ({
      "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    "tf.IfRegion"(%is_training) ({
      "tf.AssignAddVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
