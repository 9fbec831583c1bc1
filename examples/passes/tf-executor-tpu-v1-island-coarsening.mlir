func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %in:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (tensor<f32>) -> tensor<f32>
    %y:2 = tf_executor.island wraps "tf.Neg"(%in#0) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    %out:2 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%y#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %out#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
