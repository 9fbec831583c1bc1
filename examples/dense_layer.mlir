// relu(x @ w), as TensorFlow imports it, with one node that nothing fetches.
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "relu"}} {
  %y = tf_executor.graph {
    %w:2 = tf_executor.island wraps "tf.Const"() {value = dense<[[1.0, -1.0], [0.5, 2.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32> loc("w")
    %product:2 = tf_executor.island wraps "tf.MatMul"(%x, %w#0) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc("matmul")
    %debug:2 = tf_executor.island wraps "tf.Square"(%product#0) : (tensor<1x2xf32>) -> tensor<1x2xf32> loc("debug")
    %relu:2 = tf_executor.island wraps "tf.Relu"(%product#0) : (tensor<1x2xf32>) -> tensor<1x2xf32> loc("relu")
    tf_executor.fetch %relu#0 : tensor<1x2xf32>
  }
  return %y : tensor<1x2xf32>
}
