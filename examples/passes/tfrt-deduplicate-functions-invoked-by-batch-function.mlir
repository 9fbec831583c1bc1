func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.BatchFunction"(%x) {f = @layer, shared_name = "queue", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 100, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.BatchFunction"(%0) {f = @copy, shared_name = "queue", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 100, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @layer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @copy(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
