func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %scale = "tf.Const"() {value = dense<0.37> : tensor<f32>} : () -> tensor<f32>
  %zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.UniformQuantize"(%x, %scale, %zero) {quantization_axis = -1 : i64, quantization_max_val = 127 : i64, quantization_min_val = -128 : i64} : (tensor<4xf32>, tensor<f32>, tensor<i32>) -> tensor<4x!tf_type.qint8>
  %1 = "tf.UniformDequantize"(%0, %scale, %zero) {quantization_axis = -1 : i64, quantization_max_val = 127 : i64, quantization_min_val = -128 : i64} : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
