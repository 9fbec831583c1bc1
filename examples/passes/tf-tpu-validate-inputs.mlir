func.func @main(%x0: tensor<f32>, %x1: tensor<f32>) -> tensor<f32> {
  "tf.TPUReplicateMetadata"() {num_replicas = 4, _tpu_replicate = "step"} : () -> ()
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.Exp"(%x) {_tpu_replicate = "step"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
