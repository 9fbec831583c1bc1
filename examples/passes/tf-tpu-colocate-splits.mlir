func.func @main(%axis: tensor<i32>) {
  tf_executor.graph {
    %batch:2 = tf_executor.island wraps "tf.NextBatch"() {_class = ["loc:@iterator"]} : () -> tensor<8xf32>
    %halves:3 = tf_executor.island wraps "tf.Split"(%axis, %batch#0) : (tensor<i32>, tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
    tf_executor.fetch
  }
  return
}
