func.func @main(%x0: tensor<f32>, %x1: tensor<f32>, %rate: tensor<f32>) {
  tf_device.replicate([%x0, %x1] as %x: tensor<f32>) {n = 2 : i32} {
    "tf_device.cluster_func"(%x, %rate) {func = @step} : (tensor<f32>, tensor<f32>) -> ()
  }
  return
}
func.func private @step(%x: tensor<f32>, %rate: tensor<f32>) {
  return
}
