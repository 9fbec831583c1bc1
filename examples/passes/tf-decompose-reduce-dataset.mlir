func.func @main(%dataset: tensor<!tf_type.variant>, %zero: tensor<f32>) -> tensor<f32> {
  %sum = "tf.ReduceDataset"(%dataset, %zero) {
    f = @add, Tstate = [f32], Targuments = [], output_types = [f32], output_shapes = [#tf_type.shape<>], _xla_compile_device_type = "TPU"
  } : (tensor<!tf_type.variant>, tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
func.func private @add(tensor<f32>, tensor<f32>) -> tensor<f32>
