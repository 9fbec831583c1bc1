!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%packed: !var) -> (tensor<f32>, tensor<f32>) {
  %xs:2 = tf_device.replicate(%packed as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
    tf_device.return %x : tensor<f32>
  }
  return %xs#0, %xs#1 : tensor<f32>, tensor<f32>
}
