func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = "tf_device.cluster"() ({
    %input = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    %y = "tf.Exp"(%input) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }) : () -> tensor<f32>
  return %result : tensor<f32>
}
