module attributes {tf.versions = {producer = 2474 : i32}} {
  func.func @model(%x: tensor<4xf32>) -> tensor<*xf32> {
    %result = tf_executor.graph {
      %two:2 = tf_executor.island wraps "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
      %four:2 = tf_executor.island wraps "tf.Square"(%two#0) : (tensor<f32>) -> tensor<*xf32>
      %unused:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<4xf32>) -> tensor<*xf32>
      %y:2 = tf_executor.island wraps "tf.Mul"(%four#0, %x) : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>
      tf_executor.fetch %y#0 : tensor<*xf32>
    }
    return %result : tensor<*xf32>
  }
}
