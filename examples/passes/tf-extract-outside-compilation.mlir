module attributes {tf.devices = ["/job:worker/device:CPU:0"]} {
  func.func @main(%x: tensor<f32>) -> tensor<f32> {
    %result = "tf_device.cluster"() ({
      %before = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      %on_host = "tf.Lookup"(%before) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %after = "tf.Exp"(%on_host) : (tensor<f32>) -> tensor<f32>
      tf_device.return %after : tensor<f32>
    }) : () -> tensor<f32>
    return %result : tensor<f32>
  }
}
