func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %two, %made = tf_executor.island wraps "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %twice, %done = tf_executor.island wraps "tf.Mul"(%x, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %twice : tensor<f32>
  }
  return %result : tensor<f32>
}
