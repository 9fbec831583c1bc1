func.func @main(%x: tensor<f32>, %flag: tensor<i1>) -> tensor<f32> {
  %y = tf_executor.graph {
    %no, %yes, %done = tf_executor.Switch %x, %flag : tensor<f32>
    tf_executor.fetch %yes : tensor<f32>
  }
  return %y : tensor<f32>
}
