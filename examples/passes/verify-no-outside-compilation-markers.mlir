func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
