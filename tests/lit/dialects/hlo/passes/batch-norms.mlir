// RUN: tfx-opt %s -hlo-fold-batch-norms -tf-stablehlo-unfuse-mhlo-batch-norm --check-semantics | FileCheck %s

// CHECK-LABEL: func @into_weights
// CHECK: [1.000000e+00, 2.000000e+00], [9.000000e+00, 1.200000e+01]
// CHECK-NOT: multiply
// CHECK: stablehlo.add
func.func @into_weights(%x: tensor<1x3x2xf32>) -> (tensor<1x3x2xf32>) {
  %w = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %scale = stablehlo.constant dense<[2.0, 6.0]> : tensor<2xf32>
  %variance = stablehlo.constant dense<4.0> : tensor<2xf32>
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, o, i]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x2xf32>, tensor<1x2x2xf32>) -> tensor<1x3x2xf32>
  %1 = "stablehlo.batch_norm_inference"(%0, %scale, %scale, %variance, %variance) {epsilon = 0.0 : f32, feature_index = 2 : i64} : (tensor<1x3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x3x2xf32>
  return %1 : tensor<1x3x2xf32>
}

// CHECK-LABEL: func @shared_convolution
// CHECK: [1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]
// CHECK: stablehlo.multiply
func.func @shared_convolution(%x: tensor<1x3x2xf32>) -> (tensor<1x3x2xf32>, tensor<1x3x2xf32>) {
  %w = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %scale = stablehlo.constant dense<[2.0, 6.0]> : tensor<2xf32>
  %variance = stablehlo.constant dense<4.0> : tensor<2xf32>
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, o, i]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x2xf32>, tensor<1x2x2xf32>) -> tensor<1x3x2xf32>
  %1 = "stablehlo.batch_norm_inference"(%0, %scale, %scale, %variance, %variance) {epsilon = 0.0 : f32, feature_index = 2 : i64} : (tensor<1x3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x3x2xf32>
  return %0, %1 : tensor<1x3x2xf32>, tensor<1x3x2xf32>
}

// CHECK-LABEL: func @open_batch
// CHECK: mhlo.sqrt
// CHECK: chlo.broadcast_divide
func.func @open_batch(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %scale = mhlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %mean = mhlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %0 = "mhlo.batch_norm_inference"(%x, %scale, %mean, %mean, %scale) {epsilon = 0.001 : f32, feature_index = 1 : i64} : (tensor<?x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}
