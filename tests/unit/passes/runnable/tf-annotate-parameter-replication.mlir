!f = tensor<f32>
func.func @main(%x0: !f, %x1: !f, %rate: !f) -> (!f, !f) {
  %each:2 = tf_device.replicate([%x0, %x1] as %x: !f) {n = 2 : i32} {
    %y = "tf_device.cluster_func"(%x, %rate) {func = @step} : (!f, !f) -> !f
    tf_device.return %y : !f
  }
  return %each#0, %each#1 : !f, !f
}
func.func private @step(%x: !f, %rate: !f) -> !f {
  %y = "tf.Mul"(%x, %rate) : (!f, !f) -> !f
  return %y : !f
}
