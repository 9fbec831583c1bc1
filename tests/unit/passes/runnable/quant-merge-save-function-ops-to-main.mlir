func.func private @tf_quant__save(%prefix: tensor<!tf_type.string>) {
  tf_executor.graph {
    %copy:2 = tf_executor.island wraps "tf.Identity"(%prefix) : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
    tf_executor.fetch %copy#1 : !tf_executor.control
  }
  return
}
func.func @main(%prefix: tensor<!tf_type.string> {tf_saved_model.index_path = ["__tf_file_prefix"]}, %x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %exp:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %exp#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
