func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster"() ({
    %z = "tf.Exp"(%x) {_class = ["loc:@w"], _replication_info = "step", device = "/device:TPU:0"} : (tensor<f32>) -> tensor<f32>
    tf_device.return %z : tensor<f32>
  }) {_replication_info = "step"} : () -> tensor<f32>
  return %y : tensor<f32>
}
