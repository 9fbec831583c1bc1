// RUN: tfx-opt %s -tfl-optimize-batch-matmul --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x2x5xf32>) -> tensor<?x5x3xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1.000000e+00, 4.000000e+00], [2.000000e+00, 5.000000e+00], [3.000000e+00, 6.000000e+00]]> : tensor<3x2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<?x2x5xf32>, tensor<3xi32>) -> tensor<?x5x2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[TRANSPOSE]], %[[CONSTANT]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<?x5x2xf32>, tensor<3x2xf32>, none) -> tensor<?x5x3xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<?x5x3xf32>
// CHECK-NEXT: }
func.func @weights(%x: tensor<?x2x5xf32>) -> tensor<?x5x3xf32> {
  %w = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %y = "tfl.batch_matmul"(%x, %w) {adj_x = true} : (tensor<?x2x5xf32>, tensor<2x3xf32>) -> tensor<?x5x3xf32>
  return %y : tensor<?x5x3xf32>
}

// CHECK-LABEL: func.func @integers_have_no_fully_connected(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x2xi8>) -> tensor<4x1xi32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1], [2]]> : tensor<2x1xi8>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<4x2xi8>, tensor<2x1xi8>) -> tensor<4x1xi32>
// CHECK-NEXT: return %[[BATCH_MATMUL]] : tensor<4x1xi32>
// CHECK-NEXT: }
func.func @integers_have_no_fully_connected(%x: tensor<4x2xi8>) -> tensor<4x1xi32> {
  %w = arith.constant dense<[[1], [2]]> : tensor<2x1xi8>
  %y = "tfl.batch_matmul"(%x, %w) : (tensor<4x2xi8>, tensor<2x1xi8>) -> tensor<4x1xi32>
  return %y : tensor<4x1xi32>
}

// CHECK-LABEL: func.func @asymmetric_weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x2x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>) -> tensor<4x3x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>> {
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[ARG_1]]) : (tensor<4x2x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>, tensor<2x3x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>) -> tensor<4x3x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>
// CHECK-NEXT: return %[[BATCH_MATMUL]] : tensor<4x3x!quant.uniform<i8{{(:)}}f32, 5.000000e-01{{(:)}}3>>
// CHECK-NEXT: }
func.func @asymmetric_weights(%x: tensor<4x2x!quant.uniform<i8:f32, 0.5:3>>, %w: tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<4x3x!quant.uniform<i8:f32, 0.5:3>> {
  %y = "tfl.batch_matmul"(%x, %w) : (tensor<4x2x!quant.uniform<i8:f32, 0.5:3>>, tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<4x3x!quant.uniform<i8:f32, 0.5:3>>
  return %y : tensor<4x3x!quant.uniform<i8:f32, 0.5:3>>
}

// CHECK-LABEL: func.func @ones(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> (tensor<2x1x4xf32>, tensor<2x2x4xf32>, tensor<5x2x1x4xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<5x1x1x3xf32>
// CHECK-NEXT: %[[PSEUDO_CONST:[-a-zA-Z0-9_.]+]] = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tfl.sum"(%[[ARG_0]], %[[PSEUDO_CONST]]) <{keep_dims = true}> : (tensor<2x3x4xf32>, tensor<1xi32>) -> tensor<2x1x4xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[CONSTANT]], %[[ARG_0]]) : (tensor<2x3xf32>, tensor<2x3x4xf32>) -> tensor<2x2x4xf32>
// CHECK-NEXT: %[[BATCH_MATMUL_1:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[CONSTANT_1]], %[[ARG_0]]) : (tensor<5x1x1x3xf32>, tensor<2x3x4xf32>) -> tensor<5x2x1x4xf32>
// CHECK-NEXT: return %[[SUM]], %[[BATCH_MATMUL]], %[[BATCH_MATMUL_1]] : tensor<2x1x4xf32>, tensor<2x2x4xf32>, tensor<5x2x1x4xf32>
// CHECK-NEXT: }
func.func @ones(%x: tensor<2x3x4xf32>) -> (tensor<2x1x4xf32>, tensor<2x2x4xf32>, tensor<5x2x1x4xf32>) {
  %row = arith.constant dense<1.0> : tensor<1x3xf32>
  %rows = arith.constant dense<1.0> : tensor<2x3xf32>
  %batches = arith.constant dense<1.0> : tensor<5x1x1x3xf32>
  %sum = "tfl.batch_matmul"(%row, %x) : (tensor<1x3xf32>, tensor<2x3x4xf32>) -> tensor<2x1x4xf32>
  %twice = "tfl.batch_matmul"(%rows, %x) : (tensor<2x3xf32>, tensor<2x3x4xf32>) -> tensor<2x2x4xf32>
  %wider = "tfl.batch_matmul"(%batches, %x) : (tensor<5x1x1x3xf32>, tensor<2x3x4xf32>) -> tensor<5x2x1x4xf32>
  return %sum, %twice, %wider : tensor<2x1x4xf32>, tensor<2x2x4xf32>, tensor<5x2x1x4xf32>
}

// CHECK-LABEL: func.func @merged_axes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<5x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> tensor<5x6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[6, 4]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_1]], %[[CONSTANT]]) : (tensor<2x3x4xf32>, tensor<2xi32>) -> tensor<6x4xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[RESHAPE]]) <{adj_y = true}> : (tensor<5x4xf32>, tensor<6x4xf32>) -> tensor<5x6xf32>
// CHECK-NEXT: return %[[BATCH_MATMUL]] : tensor<5x6xf32>
// CHECK-NEXT: }
func.func @merged_axes(%x: tensor<5x4xf32>, %y: tensor<2x3x4xf32>) -> tensor<5x6xf32> {
  %order = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %shape = arith.constant dense<[4, 6]> : tensor<2xi32>
  %t = "tfl.transpose"(%y, %order) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
  %r = "tfl.reshape"(%t, %shape) : (tensor<4x2x3xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  %z = "tfl.batch_matmul"(%x, %r) : (tensor<5x4xf32>, tensor<4x6xf32>) -> tensor<5x6xf32>
  return %z : tensor<5x6xf32>
}

// CHECK-LABEL: func.func @no_weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<5x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x8xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<4x3xf32>) -> (tensor<5x3xf32>, tensor<5x3xf32>, tensor<4x3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_2]], %[[CONSTANT]]) : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<3x4xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[ARG_2]]) <{adj_x = false, adj_y = false, asymmetric_quantize_inputs = false}> : (tensor<5x4xf32>, tensor<4x3xf32>) -> tensor<5x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[TRANSPOSE]], %[[NO_VALUE]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<5x4xf32>, tensor<3x4xf32>, none) -> tensor<5x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED_1:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_1]], %[[TRANSPOSE]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x8xf32>, tensor<3x4xf32>, none) -> tensor<4x3xf32>
// CHECK-NEXT: return %[[BATCH_MATMUL]], %[[FULLY_CONNECTED]], %[[FULLY_CONNECTED_1]] : tensor<5x3xf32>, tensor<5x3xf32>, tensor<4x3xf32>
// CHECK-NEXT: }
func.func @no_weights(%x: tensor<5x4xf32>, %long: tensor<2x8xf32>, %y: tensor<4x3xf32>) -> (tensor<5x3xf32>, tensor<5x3xf32>, tensor<4x3xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %bias = "tfl.no_value"() {value} : () -> none
  %t = "tfl.transpose"(%y, %order) : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %plain = "tfl.fully_connected"(%x, %t, %bias) {fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<5x4xf32>, tensor<3x4xf32>, none) -> tensor<5x3xf32>
  %clamped = "tfl.fully_connected"(%x, %t, %bias) {fused_activation_function = "RELU", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<5x4xf32>, tensor<3x4xf32>, none) -> tensor<5x3xf32>
  %recut = "tfl.fully_connected"(%long, %t, %bias) {fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<2x8xf32>, tensor<3x4xf32>, none) -> tensor<4x3xf32>
  return %plain, %clamped, %recut : tensor<5x3xf32>, tensor<5x3xf32>, tensor<4x3xf32>
}
