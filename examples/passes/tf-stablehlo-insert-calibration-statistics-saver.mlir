func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0:4 = "tf.CustomAggregator"(%x) {calibration_method = 1 : i32, id = "input", max_percentile = 0.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %0#0 : tensor<4xf32>
}
