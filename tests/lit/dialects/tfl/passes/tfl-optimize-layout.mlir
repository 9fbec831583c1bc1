// RUN: tfx-opt %s -tfl-optimize --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @transposes_merge(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 2, 0]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x4x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<3x4x2xf32>
// CHECK-NEXT: }
func.func @transposes_merge(%arg0: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {
  %cst = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
  %cst_0 = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %1 = "tfl.transpose"(%0, %cst_0) : (tensor<3x2x4xf32>, tensor<3xi32>) -> tensor<3x4x2xf32>
  return %1 : tensor<3x4x2xf32>
}

// CHECK-LABEL: func.func @transpose_of_ones(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x1x3xf32>) -> tensor<1x?x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, -1, 3]> : tensor<3xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<?x1x3xf32>, tensor<3xi32>) -> tensor<1x?x3xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<1x?x3xf32>
// CHECK-NEXT: }
func.func @transpose_of_ones(%arg0: tensor<?x1x3xf32>) -> tensor<1x?x3xf32> {
  %cst = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<?x1x3xf32>, tensor<3xi32>) -> tensor<1x?x3xf32>
  return %0 : tensor<1x?x3xf32>
}

// CHECK-LABEL: func.func @transposes_around_split(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x4xf32>) -> tensor<2x3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 2, 2]> : tensor<3xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<3x4xf32>, tensor<3xi32>) -> tensor<3x2x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[RESHAPE]], %[[CONSTANT]]) : (tensor<3x2x2xf32>, tensor<3xi32>) -> tensor<2x3x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<2x3x2xf32>
// CHECK-NEXT: }
func.func @transposes_around_split(%arg0: tensor<3x4xf32>) -> tensor<2x3x2xf32> {
  %cst = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %cst_0 = arith.constant dense<[2, 2, 3]> : tensor<3xi32>
  %1 = "tfl.reshape"(%0, %cst_0) : (tensor<4x3xf32>, tensor<3xi32>) -> tensor<2x2x3xf32>
  %cst_1 = arith.constant dense<[1, 2, 0]> : tensor<3xi32>
  %2 = "tfl.transpose"(%1, %cst_1) : (tensor<2x2x3xf32>, tensor<3xi32>) -> tensor<2x3x2xf32>
  return %2 : tensor<2x3x2xf32>
}

// CHECK-LABEL: func.func @transposes_around_merge_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> tensor<4x6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[6, 4]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT_2]]) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[TRANSPOSE]], %[[CONSTANT_1]]) : (tensor<3x2x4xf32>, tensor<2xi32>) -> tensor<6x4xf32>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[RESHAPE]], %[[CONSTANT]]) : (tensor<6x4xf32>, tensor<2xi32>) -> tensor<4x6xf32>
// CHECK-NEXT: return %[[TRANSPOSE_1]] : tensor<4x6xf32>
// CHECK-NEXT: }
func.func @transposes_around_merge_stay(%arg0: tensor<2x3x4xf32>) -> tensor<4x6xf32> {
  %cst = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
  %cst_0 = arith.constant dense<[6, 4]> : tensor<2xi32>
  %1 = "tfl.reshape"(%0, %cst_0) : (tensor<3x2x4xf32>, tensor<2xi32>) -> tensor<6x4xf32>
  %cst_1 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %2 = "tfl.transpose"(%1, %cst_1) : (tensor<6x4xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  return %2 : tensor<4x6xf32>
}

// CHECK-LABEL: func.func @squeeze_of_transpose(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x1x3xf32>) -> tensor<3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<2x1x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[RESHAPE]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<3x2xf32>
// CHECK-NEXT: }
func.func @squeeze_of_transpose(%arg0: tensor<2x1x3xf32>) -> tensor<3x2xf32> {
  %cst = arith.constant dense<[1, 2, 0]> : tensor<3xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<2x1x3xf32>, tensor<3xi32>) -> tensor<1x3x2xf32>
  %1 = "tfl.squeeze"(%0) <{squeeze_dims = [0]}> : (tensor<1x3x2xf32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @concatenation_of_slices(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x3xf32>) -> tensor<2x6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 6]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x2x3xf32>, tensor<2xi32>) -> tensor<2x6xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<2x6xf32>
// CHECK-NEXT: }
func.func @concatenation_of_slices(%arg0: tensor<2x2x3xf32>) -> tensor<2x6xf32> {
  %0:2 = "tfl.unpack"(%arg0) <{axis = 1 : i32, num = 2 : i32}> : (tensor<2x2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  %1 = "tfl.concatenation"(%0#0, %0#1) <{axis = 1 : i32, fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  return %1 : tensor<2x6xf32>
}

// CHECK-LABEL: func.func @concatenation_along_another_axis_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x3xf32>) -> tensor<4x3xf32> {
// CHECK-NEXT: %[[UNPACK:[-a-zA-Z0-9_.]+]]:2 = "tfl.unpack"(%[[ARG_0]]) <{axis = 1 : i32, num = 2 : i32}> : (tensor<2x2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
// CHECK-NEXT: %[[CONCATENATION:[-a-zA-Z0-9_.]+]] = "tfl.concatenation"(%[[UNPACK]]#0, %[[UNPACK]]#1) <{axis = 0 : i32, fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
// CHECK-NEXT: return %[[CONCATENATION]] : tensor<4x3xf32>
// CHECK-NEXT: }
func.func @concatenation_along_another_axis_stays(%arg0: tensor<2x2x3xf32>) -> tensor<4x3xf32> {
  %0:2 = "tfl.unpack"(%arg0) <{axis = 1 : i32, num = 2 : i32}> : (tensor<2x2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  %1 = "tfl.concatenation"(%0#0, %0#1) <{axis = 0 : i32, fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}

// CHECK-LABEL: func.func @sum_of_reshapes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<6> : tensor<1xi32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add %[[ARG_0]], %[[ARG_1]] {fused_activation_function = "NONE"} : tensor<2x3xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ADD]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<6xf32>
// CHECK-NEXT: }
func.func @sum_of_reshapes(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) -> tensor<6xf32> {
  %cst = arith.constant dense<6> : tensor<1xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
  %cst_0 = arith.constant dense<6> : tensor<1xi32>
  %1 = "tfl.reshape"(%arg1, %cst_0) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
  %2 = tfl.add %0, %1 {fused_activation_function = "NONE"} : tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: func.func @constant_across_reshaped_axes_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 2]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[RESHAPE]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<3x2xf32>
// CHECK-NEXT: }
func.func @constant_across_reshaped_axes_stays(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %cst = arith.constant dense<[3, 2]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %cst_0 = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
  %1 = tfl.add(%0, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @reshape_that_broadcasts(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[ARG_1]]) <{fused_activation_function = "NONE"}> : (tensor<3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @reshape_that_broadcasts(%arg0: tensor<3xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %cst = arith.constant dense<[1, 3]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
  %1 = tfl.mul(%0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @reshape_that_adds_to_the_rank_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<1x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[RESHAPE]], %[[ARG_1]]) <{fused_activation_function = "NONE"}> : (tensor<1x3xf32>, tensor<3xf32>) -> tensor<1x3xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<1x3xf32>
// CHECK-NEXT: }
func.func @reshape_that_adds_to_the_rank_stays(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) -> tensor<1x3xf32> {
  %cst = arith.constant dense<[1, 3]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
  %1 = tfl.mul(%0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<1x3xf32>, tensor<3xf32>) -> tensor<1x3xf32>
  return %1 : tensor<1x3xf32>
}

// CHECK-LABEL: func.func @tile_that_broadcasts(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x1xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_1]], %[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[SUB]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @tile_that_broadcasts(%arg0: tensor<2x1xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %cst = arith.constant dense<[1, 3]> : tensor<2xi32>
  %0 = "tfl.tile"(%arg0, %cst) : (tensor<2x1xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %1 = tfl.sub %arg1, %0 {fused_activation_function = "NONE"} : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @broadcast_between_reshapes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 2]> : tensor<2xi64>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<6> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 1]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_2]]) : (tensor<3xf32>, tensor<2xi32>) -> tensor<3x1xf32>
// CHECK-NEXT: %[[BROADCAST_TO:[-a-zA-Z0-9_.]+]] = "tfl.broadcast_to"(%[[RESHAPE]], %[[CONSTANT]]) : (tensor<3x1xf32>, tensor<2xi64>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[BROADCAST_TO]], %[[CONSTANT_1]]) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<6xf32>
// CHECK-NEXT: return %[[RESHAPE_1]] : tensor<6xf32>
// CHECK-NEXT: }
func.func @broadcast_between_reshapes(%arg0: tensor<3xf32>) -> tensor<6xf32> {
  %cst = arith.constant dense<[1, 3, 1]> : tensor<3xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<3xf32>, tensor<3xi32>) -> tensor<1x3x1xf32>
  %cst_0 = arith.constant dense<[1, 3, 2]> : tensor<3xi32>
  %1 = "tfl.broadcast_to"(%0, %cst_0) : (tensor<1x3x1xf32>, tensor<3xi32>) -> tensor<1x3x2xf32>
  %cst_1 = arith.constant dense<6> : tensor<1xi32>
  %2 = "tfl.reshape"(%1, %cst_1) : (tensor<1x3x2xf32>, tensor<1xi32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: func.func @reshapes_around_matmul(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[ARG_1]]) <{adj_x = false, adj_y = false}> : (tensor<2x3x4xf32>, tensor<4x5xf32>) -> tensor<2x3x5xf32>
// CHECK-NEXT: return %[[BATCH_MATMUL]] : tensor<2x3x5xf32>
// CHECK-NEXT: }
func.func @reshapes_around_matmul(%arg0: tensor<2x3x4xf32>, %arg1: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
  %cst = arith.constant dense<[6, 4]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x3x4xf32>, tensor<2xi32>) -> tensor<6x4xf32>
  %1 = "tfl.batch_matmul"(%0, %arg1) <{adj_x = false, adj_y = false}> : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %cst_0 = arith.constant dense<[2, 3, 5]> : tensor<3xi32>
  %2 = "tfl.reshape"(%1, %cst_0) : (tensor<6x5xf32>, tensor<3xi32>) -> tensor<2x3x5xf32>
  return %2 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func.func @reshapes_around_batches_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x3x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x4x5xf32>) -> tensor<2x2x3x5xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 2, 3, 5]> : tensor<4xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 6, 4]> : tensor<3xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<2x2x3x4xf32>, tensor<3xi32>) -> tensor<2x6x4xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[RESHAPE]], %[[ARG_1]]) <{adj_x = false, adj_y = false}> : (tensor<2x6x4xf32>, tensor<2x4x5xf32>) -> tensor<2x6x5xf32>
// CHECK-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[BATCH_MATMUL]], %[[CONSTANT]]) : (tensor<2x6x5xf32>, tensor<4xi32>) -> tensor<2x2x3x5xf32>
// CHECK-NEXT: return %[[RESHAPE_1]] : tensor<2x2x3x5xf32>
// CHECK-NEXT: }
func.func @reshapes_around_batches_stay(%arg0: tensor<2x2x3x4xf32>, %arg1: tensor<2x4x5xf32>) -> tensor<2x2x3x5xf32> {
  %cst = arith.constant dense<[2, 6, 4]> : tensor<3xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x2x3x4xf32>, tensor<3xi32>) -> tensor<2x6x4xf32>
  %1 = "tfl.batch_matmul"(%0, %arg1) <{adj_x = false, adj_y = false}> : (tensor<2x6x4xf32>, tensor<2x4x5xf32>) -> tensor<2x6x5xf32>
  %cst_0 = arith.constant dense<[2, 2, 3, 5]> : tensor<4xi32>
  %2 = "tfl.reshape"(%1, %cst_0) : (tensor<2x6x5xf32>, tensor<4xi32>) -> tensor<2x2x3x5xf32>
  return %2 : tensor<2x2x3x5xf32>
}

// CHECK-LABEL: func.func @transposes_around_matmul(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<5x4xf32>) -> tensor<2x3x5xf32> {
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[ARG_1]]) <{adj_x = false, adj_y = true}> : (tensor<2x3x4xf32>, tensor<5x4xf32>) -> tensor<2x3x5xf32>
// CHECK-NEXT: return %[[BATCH_MATMUL]] : tensor<2x3x5xf32>
// CHECK-NEXT: }
func.func @transposes_around_matmul(%arg0: tensor<2x3x4xf32>, %arg1: tensor<5x4xf32>) -> tensor<2x3x5xf32> {
  %cst = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %0 = "tfl.transpose"(%arg0, %cst) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
  %cst_0 = arith.constant dense<[4, 6]> : tensor<2xi32>
  %1 = "tfl.reshape"(%0, %cst_0) : (tensor<4x2x3xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  %2 = "tfl.batch_matmul"(%arg1, %1) <{adj_x = false, adj_y = false}> : (tensor<5x4xf32>, tensor<4x6xf32>) -> tensor<5x6xf32>
  %cst_1 = arith.constant dense<[5, 2, 3]> : tensor<3xi32>
  %3 = "tfl.reshape"(%2, %cst_1) : (tensor<5x6xf32>, tensor<3xi32>) -> tensor<5x2x3xf32>
  %cst_2 = arith.constant dense<[1, 2, 0]> : tensor<3xi32>
  %4 = "tfl.transpose"(%3, %cst_2) : (tensor<5x2x3xf32>, tensor<3xi32>) -> tensor<2x3x5xf32>
  return %4 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func.func @matmul_with_transposed_matrix(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4x3xf32>) -> tensor<2x4xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[ARG_1]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x4xf32>
// CHECK-NEXT: }
func.func @matmul_with_transposed_matrix(%arg0: tensor<2x3xf32>, %arg1: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %cst = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.transpose"(%arg1, %cst) : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %1 = "tfl.batch_matmul"(%arg0, %0) <{adj_x = false, adj_y = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// CHECK-LABEL: func.func @constant_on_the_left(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x4xf32>) -> tensor<2x4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[CONSTANT_1]]) <{adj_x = true, adj_y = true}> : (tensor<3x4xf32>, tensor<2x3xf32>) -> tensor<4x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[BATCH_MATMUL]], %[[CONSTANT]]) : (tensor<4x2xf32>, tensor<2xi32>) -> tensor<2x4xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<2x4xf32>
// CHECK-NEXT: }
func.func @constant_on_the_left(%arg0: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %0 = "tfl.batch_matmul"(%cst, %arg0) <{adj_x = false, adj_y = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: func.func @upscale_by_gathers(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x1x3x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[4, 6]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 2, 3, 2]> : tensor<4xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<2x1x3x2xf32>, tensor<4xi32>) -> tensor<1x2x3x2xf32>
// CHECK-NEXT: %[[RESIZE_NEAREST_NEIGHBOR:[-a-zA-Z0-9_.]+]] = "tfl.resize_nearest_neighbor"(%[[RESHAPE]], %[[CONSTANT]]) <{align_corners = false, half_pixel_centers = false}> : (tensor<1x2x3x2xf32>, tensor<2xi32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RESIZE_NEAREST_NEIGHBOR]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @upscale_by_gathers(%arg0: tensor<2x1x3x2xf32>) -> tensor<1x4x6x2xf32> {
  %cst = arith.constant dense<[[0], [0], [1], [1]]> : tensor<4x1xi32>
  %0 = "tfl.gather_nd"(%arg0, %cst) : (tensor<2x1x3x2xf32>, tensor<4x1xi32>) -> tensor<4x1x3x2xf32>
  %cst_0 = arith.constant dense<[2, 1, 0, 3]> : tensor<4xi32>
  %1 = "tfl.transpose"(%0, %cst_0) : (tensor<4x1x3x2xf32>, tensor<4xi32>) -> tensor<3x1x4x2xf32>
  %cst_1 = arith.constant dense<[[0], [0], [1], [1], [2], [2]]> : tensor<6x1xi32>
  %2 = "tfl.gather_nd"(%1, %cst_1) : (tensor<3x1x4x2xf32>, tensor<6x1xi32>) -> tensor<6x1x4x2xf32>
  %cst_2 = arith.constant dense<[1, 2, 0, 3]> : tensor<4xi32>
  %3 = "tfl.transpose"(%2, %cst_2) : (tensor<6x1x4x2xf32>, tensor<4xi32>) -> tensor<1x4x6x2xf32>
  return %3 : tensor<1x4x6x2xf32>
}
