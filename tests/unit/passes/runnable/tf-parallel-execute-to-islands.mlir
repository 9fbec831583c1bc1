func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %results:2 = tf_executor.graph {
    %both:3 = tf_executor.island wraps "tf_device.parallel_execute"() ({
      %left = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %left : tensor<f32>
    }, {
      %right = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %right : tensor<f32>
    }) : () -> (tensor<f32>, tensor<f32>)
    tf_executor.fetch %both#0, %both#1 : tensor<f32>, tensor<f32>
  }
  return %results#0, %results#1 : tensor<f32>, tensor<f32>
}
