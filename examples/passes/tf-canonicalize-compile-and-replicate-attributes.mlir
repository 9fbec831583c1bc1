func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) {_tpu_replicate = "step"} : (tensor<f32>) -> tensor<f32>
  %z = "tf.Exp"(%y) {_XlaMustCompile = true, device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
