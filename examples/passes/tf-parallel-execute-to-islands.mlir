func.func @main(%x: tensor<f32>) {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf_device.parallel_execute"() ({
      "tf.Left"(%x) : (tensor<f32>) -> ()
      tf_device.return
    }, {
      "tf.Right"(%x) : (tensor<f32>) -> ()
      tf_device.return
    }) : () -> ()
    tf_executor.fetch
  }
  return
}
