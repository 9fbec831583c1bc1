func.func @on_tpu(%x: tensor<2xf32>) -> tensor<2xf32> {
  "tf.TPUReplicateMetadata"() {_tpu_replicate = "cluster", num_replicas = 1} : () -> ()
  %0 = "tf.TPUReplicatedInput"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Tanh"(%0) {_tpu_replicate = "cluster"} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.TPUReplicatedOutput"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
