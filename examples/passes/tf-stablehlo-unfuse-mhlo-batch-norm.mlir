func.func @main(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %scale = mhlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %mean = mhlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %0 = "mhlo.batch_norm_inference"(%x, %scale, %mean, %mean, %scale) {epsilon = 0.001 : f32, feature_index = 1 : i64} : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}
