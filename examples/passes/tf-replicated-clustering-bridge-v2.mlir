func.func @main(%x0: tensor<f32>, %x1: tensor<f32>, %w: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {num_replicas = 2, _tpu_replicate = "step"} : () -> ()
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %weight = "tf.ReadVariableOp"(%w) {_tpu_replicate = "step"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %y = "tf.Mul"(%x, %weight) {_tpu_replicate = "step"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %ys#0, %ys#1 : tensor<f32>, tensor<f32>
}
