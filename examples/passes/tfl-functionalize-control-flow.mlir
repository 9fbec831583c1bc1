func.func @main(%x: tensor<f32>, %flag: tensor<i1>) -> tensor<f32> {
  %result = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %flag : tensor<f32>
    %sin, %c1 = tf_executor.island wraps "tf.Sin"(%yes) : (tensor<f32>) -> tensor<f32>
    %cos, %c2 = tf_executor.island wraps "tf.Cos"(%no) : (tensor<f32>) -> tensor<f32>
    %either, %index, %c3 = tf_executor.Merge %cos, %sin : tensor<f32>
    tf_executor.fetch %either : tensor<f32>
  }
  return %result : tensor<f32>
}
