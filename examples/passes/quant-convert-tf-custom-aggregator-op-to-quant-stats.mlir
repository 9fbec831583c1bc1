func.func @calibrated(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0:4 = "tf.CustomAggregator"(%x) {id = "x", min = -1.0 : f32, max = 3.0 : f32} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %0#0 : tensor<2xf32>
}
