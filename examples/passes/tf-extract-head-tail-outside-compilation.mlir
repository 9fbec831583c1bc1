module attributes {tf.devices = ["/job:worker/device:CPU:0"]} {
  func.func @main(%text: tensor<!tf_type.string>) -> tensor<f32> {
    %result = "tf_device.cluster"() ({
      %x = "tf.StringToNumber"(%text) {_xla_outside_compilation = "0"} : (tensor<!tf_type.string>) -> tensor<f32>
      %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %y : tensor<f32>
    }) : () -> tensor<f32>
    return %result : tensor<f32>
  }
}
