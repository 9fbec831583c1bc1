func.func @main(%rows: tensor<!tf_type.variant>, %size: tensor<i64>, %drop: tensor<i1>) -> tensor<!tf_type.variant> {
  %mapped = "tf.MapDataset"(%rows) {f = @negate, output_shapes = [#tf_type.shape<>], output_types = [f32]} : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
  %batches = "tf.BatchDatasetV2"(%mapped, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %batches : tensor<!tf_type.variant>
}
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
