module attributes {tf.versions = {producer = 1 : i32}} {
  func.func @main(%x: tensor<f32>) -> tensor<f32> {
    %result = tf_executor.graph {
      %described = tf_executor.island wraps "tf.TPUReplicateMetadata"() {num_replicas = 1, _tpu_replicate = "step"} : () -> ()
      %y, %negated = tf_executor.island(%described) wraps "tf.Neg"(%x) {_tpu_replicate = "step"} : (tensor<f32>) -> tensor<f32>
      tf_executor.fetch %y : tensor<f32>
    }
    return %result : tensor<f32>
  }
}
