func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %abs:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    %exp:2 = tf_executor.island wraps "tf.Exp"(%abs#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %exp#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
