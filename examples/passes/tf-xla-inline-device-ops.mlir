func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster"() ({
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %negated : tensor<f32>
  }) : () -> tensor<f32>
  return %y : tensor<f32>
}
