// options: inputs=abs outputs=exp
func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %abs:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32> loc("abs")
    %exp:2 = tf_executor.island wraps "tf.Exp"(%abs#0) : (tensor<f32>) -> tensor<f32> loc("exp")
    %neg:2 = tf_executor.island wraps "tf.Neg"(%exp#0) : (tensor<f32>) -> tensor<f32> loc("neg")
    tf_executor.fetch %neg#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
