func.func @main(%x: tensor<8xf32>, %scale: tensor<f32>) -> tensor<8xf32> {
  %y = "tf_device.cluster_func"(%x, %scale) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
func.func private @step(%x: tensor<8xf32>, %scale: tensor<f32>) -> tensor<8xf32> {
  %halves = "tf.XlaSharding"(%x) {_XlaSharding = "{devices=[2]0,1}"} : (tensor<8xf32>) -> tensor<8xf32>
  %y = "tf.Mul"(%halves, %scale) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
