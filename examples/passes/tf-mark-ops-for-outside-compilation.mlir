func.func @main(%text: tensor<!tf_type.string>) -> tensor<f32> {
  %result = "tf_device.cluster"() ({
    %x = "tf.StringToNumber"(%text) : (tensor<!tf_type.string>) -> tensor<f32>
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }) {allow_soft_placement = true} : () -> tensor<f32>
  return %result : tensor<f32>
}
