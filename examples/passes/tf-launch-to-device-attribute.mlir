func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.launch"() ({
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %negated : tensor<f32>
  }) {device = "/device:GPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}
