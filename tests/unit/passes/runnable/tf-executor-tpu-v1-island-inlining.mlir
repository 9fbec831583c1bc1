// before: tf-executor-tpu-v1-island-outlining
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %y:2 = tf_executor.island wraps "tf.Neg"(%x) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
