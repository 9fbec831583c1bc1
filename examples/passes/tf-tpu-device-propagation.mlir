func.func @main(%x: tensor<f32> {tf.device = "/device:TPU:1"}) -> tensor<f32> {
  %result = tf_executor.graph {
    %same:2 = tf_executor.island wraps "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %same#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
