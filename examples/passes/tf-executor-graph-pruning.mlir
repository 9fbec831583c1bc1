func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %used:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    %unused:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %used#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
