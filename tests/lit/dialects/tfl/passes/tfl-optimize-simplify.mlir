// RUN: tfx-opt %s -tfl-optimize --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @powers(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<3.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul %[[ARG_0]], %[[ARG_0]] {fused_activation_function = "NONE"} : tensor<4xf32>
// CHECK-NEXT: %[[POW:[-a-zA-Z0-9_.]+]] = tfl.pow(%[[ARG_0]], %[[CONSTANT]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[ARG_0]], %[[MUL]], %[[POW]] : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
// CHECK-NEXT: }
func.func @powers(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %cst = arith.constant dense<1.000000e+00> : tensor<f32>
  %0 = tfl.pow(%arg0, %cst) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %cst_0 = arith.constant dense<2.000000e+00> : tensor<f32>
  %1 = tfl.pow(%arg0, %cst_0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %cst_1 = arith.constant dense<3.000000e+00> : tensor<f32>
  %2 = tfl.pow(%arg0, %cst_1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @division(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, 0.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[5.000000e-01, 2.500000e-01]> : tensor<2xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul %[[ARG_0]], %[[CONSTANT_1]] {fused_activation_function = "NONE"} : tensor<2xf32>
// CHECK-NEXT: %[[DIV:[-a-zA-Z0-9_.]+]] = tfl.div %[[ARG_0]], %[[CONSTANT]] {fused_activation_function = "NONE"} : tensor<2xf32>
// CHECK-NEXT: return %[[MUL]], %[[DIV]] : tensor<2xf32>, tensor<2xf32>
// CHECK-NEXT: }
func.func @division(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %cst = arith.constant dense<[2.000000e+00, 4.000000e+00]> : tensor<2xf32>
  %0 = tfl.div %arg0, %cst {fused_activation_function = "NONE"} : tensor<2xf32>
  %cst_0 = arith.constant dense<[2.000000e+00, 0.000000e+00]> : tensor<2xf32>
  %1 = tfl.div %arg0, %cst_0 {fused_activation_function = "NONE"} : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @constants_merge(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add %[[ARG_0]], %[[CONSTANT]] {fused_activation_function = "NONE"} : tensor<2xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<2xf32>
// CHECK-NEXT: }
func.func @constants_merge(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
  %0 = tfl.add %arg0, %cst {fused_activation_function = "NONE"} : tensor<2xf32>
  %cst_0 = arith.constant dense<3.000000e+00> : tensor<f32>
  %1 = tfl.add(%0, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: func.func @constants_that_grow_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<2x1xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_0]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[ADD_1:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ADD]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[ADD_1]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @constants_that_grow_stay(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<2x1xf32>
  %1 = tfl.add(%0, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @selects(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xi1>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xi1>) {
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_0]], %[[ARG_2]], %[[ARG_1]]) : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[LOGICAL_NOT:[-a-zA-Z0-9_.]+]] = "tfl.logical_not"(%[[ARG_0]]) : (tensor<2xi1>) -> tensor<2xi1>
// CHECK-NEXT: return %[[ARG_1]], %[[SELECT_V2]], %[[LOGICAL_NOT]] : tensor<2xf32>, tensor<2xf32>, tensor<2xi1>
// CHECK-NEXT: }
func.func @selects(%arg0: tensor<2xi1>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xi1>) {
  %cst = arith.constant dense<true> : tensor<i1>
  %0 = "tfl.select_v2"(%cst, %arg1, %arg2) : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tfl.logical_not"(%arg0) : (tensor<2xi1>) -> tensor<2xi1>
  %2 = "tfl.select_v2"(%1, %arg1, %arg2) : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %cst_0 = arith.constant dense<false> : tensor<i1>
  %cst_1 = arith.constant dense<true> : tensor<i1>
  %3 = "tfl.select_v2"(%arg0, %cst_0, %cst_1) : (tensor<2xi1>, tensor<i1>, tensor<i1>) -> tensor<2xi1>
  return %0, %2, %3 : tensor<2xf32>, tensor<2xf32>, tensor<2xi1>
}

// CHECK-LABEL: func.func @select_that_broadcasts_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<true> : tensor<i1>
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[CONSTANT]], %[[ARG_0]], %[[ARG_1]]) : (tensor<i1>, tensor<1xf32>, tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[SELECT_V2]] : tensor<3xf32>
// CHECK-NEXT: }
func.func @select_that_broadcasts_stays(%arg0: tensor<1xf32>, %arg1: tensor<3xf32>) -> tensor<3xf32> {
  %cst = arith.constant dense<true> : tensor<i1>
  %0 = "tfl.select_v2"(%cst, %arg0, %arg1) : (tensor<i1>, tensor<1xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func.func @logic(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xi1>) -> (tensor<2xi1>, tensor<2xi1>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<true> : tensor<2xi1>
// CHECK-NEXT: return %[[ARG_0]], %[[CONSTANT]] : tensor<2xi1>, tensor<2xi1>
// CHECK-NEXT: }
func.func @logic(%arg0: tensor<2xi1>) -> (tensor<2xi1>, tensor<2xi1>) {
  %cst = arith.constant dense<true> : tensor<i1>
  %0 = tfl.logical_and(%arg0, %cst) : (tensor<2xi1>, tensor<i1>) -> tensor<2xi1>
  %cst_0 = arith.constant dense<true> : tensor<2xi1>
  %1 = tfl.logical_or %arg0, %cst_0 : tensor<2xi1>
  return %0, %1 : tensor<2xi1>, tensor<2xi1>
}

// CHECK-LABEL: func.func @comparison_of_cast(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xi1>) -> tensor<2xi1> {
// CHECK-NEXT: %[[LOGICAL_NOT:[-a-zA-Z0-9_.]+]] = "tfl.logical_not"(%[[ARG_0]]) : (tensor<2xi1>) -> tensor<2xi1>
// CHECK-NEXT: return %[[LOGICAL_NOT]] : tensor<2xi1>
// CHECK-NEXT: }
func.func @comparison_of_cast(%arg0: tensor<2xi1>) -> tensor<2xi1> {
  %0 = "tfl.cast"(%arg0) : (tensor<2xi1>) -> tensor<2xf32>
  %cst = arith.constant dense<5.000000e-01> : tensor<f32>
  %1 = tfl.less(%0, %cst) : (tensor<2xf32>, tensor<f32>) -> tensor<2xi1>
  return %1 : tensor<2xi1>
}

// CHECK-LABEL: func.func @reduction_of_one(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x1xf32>) -> (tensor<2x1xf32>, tensor<2x1xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: %[[CUMSUM:[-a-zA-Z0-9_.]+]] = "tfl.cumsum"(%[[ARG_0]], %[[CONSTANT]]) <{exclusive = true, reverse = false}> : (tensor<2x1xf32>, tensor<i32>) -> tensor<2x1xf32>
// CHECK-NEXT: return %[[ARG_0]], %[[CUMSUM]] : tensor<2x1xf32>, tensor<2x1xf32>
// CHECK-NEXT: }
func.func @reduction_of_one(%arg0: tensor<2x1xf32>) -> (tensor<2x1xf32>, tensor<2x1xf32>) {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %0 = "tfl.sum"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x1xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %cst_0 = arith.constant dense<1> : tensor<i32>
  %1 = "tfl.cumsum"(%arg0, %cst_0) <{exclusive = true, reverse = false}> : (tensor<2x1xf32>, tensor<i32>) -> tensor<2x1xf32>
  return %0, %1 : tensor<2x1xf32>, tensor<2x1xf32>
}

// CHECK-LABEL: func.func @keep_dims(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> (tensor<3x1xf32>, tensor<1x3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[MEAN:[-a-zA-Z0-9_.]+]] = "tfl.mean"(%[[ARG_0]], %[[CONSTANT_1]]) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3x1xf32>
// CHECK-NEXT: %[[MEAN_1:[-a-zA-Z0-9_.]+]] = "tfl.mean"(%[[ARG_0]], %[[CONSTANT_1]]) <{keep_dims = false}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[MEAN_1]], %[[CONSTANT]]) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
// CHECK-NEXT: return %[[MEAN]], %[[RESHAPE]] : tensor<3x1xf32>, tensor<1x3xf32>
// CHECK-NEXT: }
func.func @keep_dims(%arg0: tensor<3x3xf32>) -> (tensor<3x1xf32>, tensor<1x3xf32>) {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %0 = "tfl.mean"(%arg0, %cst) <{keep_dims = false}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  %cst_0 = arith.constant dense<[3, 1]> : tensor<2xi32>
  %1 = "tfl.reshape"(%0, %cst_0) : (tensor<3xf32>, tensor<2xi32>) -> tensor<3x1xf32>
  %cst_1 = arith.constant dense<1> : tensor<1xi32>
  %2 = "tfl.mean"(%arg0, %cst_1) <{keep_dims = false}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  %cst_2 = arith.constant dense<[1, 3]> : tensor<2xi32>
  %3 = "tfl.reshape"(%2, %cst_2) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
  return %1, %3 : tensor<3x1xf32>, tensor<1x3xf32>
}

// CHECK-LABEL: func.func @top_k(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x5xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<i32>
// CHECK-NEXT: %[[TOPK_V2:[-a-zA-Z0-9_.]+]], %[[TOPK_V2_1:[-a-zA-Z0-9_.]+]] = "tfl.topk_v2"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x5xf32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
// CHECK-NEXT: return %[[TOPK_V2]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @top_k(%arg0: tensor<2x5xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<4> : tensor<i32>
  %values, %indices = "tfl.topk_v2"(%arg0, %cst) : (tensor<2x5xf32>, tensor<i32>) -> (tensor<2x4xf32>, tensor<2x4xi32>)
  %cst_0 = arith.constant dense<0> : tensor<2xi32>
  %cst_1 = arith.constant dense<[-1, 2]> : tensor<2xi32>
  %0 = "tfl.slice"(%values, %cst_0, %cst_1) : (tensor<2x4xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @strided_slice(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> (tensor<2xf32>, tensor<3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<9> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<1xi32>
// CHECK-NEXT: %[[SLICE:[-a-zA-Z0-9_.]+]] = "tfl.slice"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
// CHECK-NEXT: %[[STRIDED_SLICE:[-a-zA-Z0-9_.]+]] = "tfl.strided_slice"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]], %[[CONSTANT_1]]) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[SLICE]], %[[STRIDED_SLICE]] : tensor<2xf32>, tensor<3xf32>
// CHECK-NEXT: }
func.func @strided_slice(%arg0: tensor<4xf32>) -> (tensor<2xf32>, tensor<3xf32>) {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %cst_0 = arith.constant dense<3> : tensor<1xi32>
  %cst_1 = arith.constant dense<1> : tensor<1xi32>
  %0 = "tfl.strided_slice"(%arg0, %cst, %cst_0, %cst_1) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  %cst_2 = arith.constant dense<1> : tensor<1xi32>
  %cst_3 = arith.constant dense<9> : tensor<1xi32>
  %cst_4 = arith.constant dense<1> : tensor<1xi32>
  %1 = "tfl.strided_slice"(%arg0, %cst_2, %cst_3, %cst_4) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>
  return %0, %1 : tensor<2xf32>, tensor<3xf32>
}

// CHECK-LABEL: func.func @gather_of_every_row(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1], [0]]> : tensor<2x1xi32>
// CHECK-NEXT: %[[GATHER_ND:[-a-zA-Z0-9_.]+]] = "tfl.gather_nd"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[ARG_0]], %[[GATHER_ND]] : tensor<2x3xf32>, tensor<2x3xf32>
// CHECK-NEXT: }
func.func @gather_of_every_row(%arg0: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %cst = arith.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %0 = "tfl.gather_nd"(%arg0, %cst) : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %1 = "tfl.gather_nd"(%arg0, %cst_0) : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: func.func @gather_of_cast(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x2xi8>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[GATHER:[-a-zA-Z0-9_.]+]] = "tfl.gather"(%[[ARG_0]], %[[CONSTANT]]) <{axis = 0 : i32}> : (tensor<3x2xi8>, tensor<2xi32>) -> tensor<2x2xi8>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tfl.cast"(%[[GATHER]]) : (tensor<2x2xi8>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[CAST]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @gather_of_cast(%arg0: tensor<3x2xi8>) -> tensor<2x2xf32> {
  %0 = "tfl.cast"(%arg0) : (tensor<3x2xi8>) -> tensor<3x2xf32>
  %cst = arith.constant dense<[2, 0]> : tensor<2xi32>
  %1 = "tfl.gather"(%0, %cst) <{axis = 0 : i32}> : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @comparison_as_one_hot(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x1xi32>) -> tensor<4x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<3> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<4> : tensor<1xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_3]]) : (tensor<4x1xi32>, tensor<1xi32>) -> tensor<4xi32>
// CHECK-NEXT: %[[ONE_HOT:[-a-zA-Z0-9_.]+]] = "tfl.one_hot"(%[[RESHAPE]], %[[CONSTANT_2]], %[[CONSTANT_1]], %[[CONSTANT]]) <{axis = -1 : i32}> : (tensor<4xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<4x3xf32>
// CHECK-NEXT: return %[[ONE_HOT]] : tensor<4x3xf32>
// CHECK-NEXT: }
func.func @comparison_as_one_hot(%arg0: tensor<4x1xi32>) -> tensor<4x3xf32> {
  %cst = arith.constant dense<[0, 1, 2]> : tensor<3xi32>
  %0 = "tfl.equal"(%arg0, %cst) : (tensor<4x1xi32>, tensor<3xi32>) -> tensor<4x3xi1>
  %1 = "tfl.cast"(%0) : (tensor<4x3xi1>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}
