func.func @main(%x: tensor<8xf32>) -> tensor<4xf32> {
  %y = tf_executor.graph {
    %axis:2 = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %batch:2 = tf_executor.island wraps "tf.Exp"(%x) {_class = ["loc:@iterator"]} : (tensor<8xf32>) -> tensor<8xf32>
    %halves:3 = tf_executor.island wraps "tf.Split"(%axis#0, %batch#0) : (tensor<i32>, tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
    tf_executor.fetch %halves#1 : tensor<4xf32>
  }
  return %y : tensor<4xf32>
}
