func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tf_executor.graph {
    %y, %done = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @compiled, _XlaMustCompile = true} : (tensor<2xf32>) -> tensor<2xf32>
    tf_executor.fetch %y : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

func.func private @compiled(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf._XlaMustCompile = true} {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
