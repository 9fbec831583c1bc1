!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var {tf.device = "/job:host/replica:0/task:0/device:CPU:0"}) {
  %each:2 = tf_device.replicate {n = 2 : i32} {
    %value = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    %y = "tf.Square"(%value) : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }
  return
}
