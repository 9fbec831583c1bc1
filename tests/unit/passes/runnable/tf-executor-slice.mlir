// options: outputs=exp
func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {inputs = "x", outputs = "exp"}} {
  %y = tf_executor.graph {
    %exp:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32> loc("exp")
    %neg:2 = tf_executor.island wraps "tf.Neg"(%exp#0) : (tensor<f32>) -> tensor<f32> loc("neg")
    tf_executor.fetch %exp#0, %neg#1 : tensor<f32>, !tf_executor.control
  }
  return %y : tensor<f32>
}
