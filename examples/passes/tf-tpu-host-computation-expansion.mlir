func.func @main(%x: tensor<f32>) {
  "tf_device.cluster"() ({
    %input = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Record"(%input) {_xla_outside_compilation = "0"} : (tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
