// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @avg_pool(
// CHECK: stablehlo.reduce_window
func.func @avg_pool(%arg0: tensor<2x5x6x2xf32>) -> tensor<2x5x6x2xf32> {
  %0 = "tf.AvgPool"(%arg0) <{ksize = [1, 3, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<2x5x6x2xf32>) -> tensor<2x5x6x2xf32>
  return %0 : tensor<2x5x6x2xf32>
}

// CHECK-LABEL: func @avg_pool_3d(
// CHECK: stablehlo.reduce_window
func.func @avg_pool_3d(%arg0: tensor<2x4x5x6x2xf32>) -> tensor<2x4x5x6x2xf32> {
  %0 = "tf.AvgPool3D"(%arg0) <{ksize = [1, 2, 3, 2, 1], padding = "SAME", strides = [1, 1, 1, 1, 1]}> : (tensor<2x4x5x6x2xf32>) -> tensor<2x4x5x6x2xf32>
  return %0 : tensor<2x4x5x6x2xf32>
}

// CHECK-LABEL: func @avg_pool_grad(
// CHECK: stablehlo.reduce_window
func.func @avg_pool_grad(%arg0: tensor<2x5x6x2xf32>) -> tensor<2x5x6x2xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 5, 6, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.AvgPoolGrad"(%cst, %arg0) <{ksize = [1, 3, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<4xi32>, tensor<2x5x6x2xf32>) -> tensor<2x5x6x2xf32>
  return %0 : tensor<2x5x6x2xf32>
}

// CHECK-LABEL: func @avg_pool_3d_grad(
// CHECK: stablehlo.reduce_window
func.func @avg_pool_3d_grad(%arg0: tensor<2x4x5x6x2xf32>) -> tensor<2x4x5x6x2xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 4, 5, 6, 2]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %0 = "tf.AvgPool3DGrad"(%cst, %arg0) <{ksize = [1, 2, 3, 2, 1], padding = "SAME", strides = [1, 1, 1, 1, 1]}> : (tensor<5xi32>, tensor<2x4x5x6x2xf32>) -> tensor<2x4x5x6x2xf32>
  return %0 : tensor<2x4x5x6x2xf32>
}

// CHECK-LABEL: func @lrn(
// CHECK: stablehlo.reduce_window
func.func @lrn(%arg0: tensor<1x2x2x9xf32>) -> tensor<1x2x2x9xf32> {
  %0 = "tf.LRN"(%arg0) <{alpha = 5.000000e-01 : f32, beta = 7.500000e-01 : f32, bias = 2.000000e+00 : f32, depth_radius = 2 : i64}> : (tensor<1x2x2x9xf32>) -> tensor<1x2x2x9xf32>
  return %0 : tensor<1x2x2x9xf32>
}
