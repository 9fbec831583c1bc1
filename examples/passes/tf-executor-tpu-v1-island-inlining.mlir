func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @_tpu_v1_compat_outlined::@step} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
module @_tpu_v1_compat_outlined {
  func.func nested @step(%x: tensor<f32>) -> tensor<f32> {
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %negated : tensor<f32>
  }
}
