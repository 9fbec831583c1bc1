func.func @main(%levels: tensor<4x!tf_type.quint8>) -> tensor<4xf32> {
  %low = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "tf.Const"() <{value = dense<50.0> : tensor<f32>}> : () -> tensor<f32>
  %x = "tf.Dequantize"(%levels, %low, %high) : (tensor<4x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}
