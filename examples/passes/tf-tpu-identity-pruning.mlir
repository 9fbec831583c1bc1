func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster"() ({
    %copy = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    %z = "tf.Exp"(%copy) : (tensor<f32>) -> tensor<f32>
    tf_device.return %z : tensor<f32>
  }) : () -> tensor<f32>
  return %y : tensor<f32>
}
