func.func @main(%ids: tensor<64xi32>) {
  %marked = "tf_device.launch"() ({
    %m = "tf.TPUAnnotateTensorsWithDynamicShape"(%ids) : (tensor<64xi32>) -> tensor<64xi32>
    tf_device.return %m : tensor<64xi32>
  }) {device = "TPU_REPLICATED_HOST_0"} : () -> tensor<64xi32>
  "tf_device.cluster_func"(%marked) {func = @step, _replication_info = "step"} : (tensor<64xi32>) -> ()
  return
}
func.func private @step(%ids: tensor<64xi32>) {
  return
}
