// RUN: tfx-opt %s -tfl-optimize | FileCheck %s
// RUN: tfx-opt %s -tfl-optimize --safe --check-semantics | FileCheck %s --check-prefix=SAFE
// RUN: tfx-opt %s -tfl-optimize 2>&1 >/dev/null | FileCheck %s --check-prefix=WARNING

// WARNING: warning: {{.*}}without its fake quantization
// WARNING: warning: {{.*}}treats short vectors differently
// WARNING: warning: {{.*}}may tie at 0
// WARNING: warning: {{.*}}an index that is out of range
// WARNING: warning: {{.*}}takes y - y for 0
// WARNING: warning: {{.*}}TFLite cannot run
// WARNING: warning: {{.*}}takes its end as an offset

// CHECK-LABEL: func.func @fake_quantized_shift(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-1.600000e+00, 9.600000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @fake_quantized_shift(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// SAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-1.500000e+00, 2.775000e+01]> : tensor<2xf32>
// SAFE-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// SAFE-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// SAFE-NEXT: }
func.func @fake_quantized_shift(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<[4.000000e-01, 1.000000e+02]> : tensor<2xf32>
  %1 = "tfl.quantize"(%cst_1) <{qtype = tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
  %2 = "tfl.dequantize"(%1) : (tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>) -> tensor<2xf32>
  %3 = tfl.add(%0, %2) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @l2_normalization_with_another_epsilon(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[L2_NORMALIZATION:[-a-zA-Z0-9_.]+]] = "tfl.l2_normalization"(%[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[L2_NORMALIZATION]] : tensor<2x3xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @l2_normalization_with_another_epsilon(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.00000005E-4> : tensor<f32>
// SAFE-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
// SAFE-NEXT: %[[L2_NORMALIZATION:[-a-zA-Z0-9_.]+]] = "tfl.l2_normalization"(%[[MUL]]) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
// SAFE-NEXT: return %[[L2_NORMALIZATION]] : tensor<2x3xf32>
// SAFE-NEXT: }
func.func @l2_normalization_with_another_epsilon(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.square"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %cst = arith.constant dense<1> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %cst) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %cst_0 = arith.constant dense<9.99999974E-5> : tensor<f32>
  %2 = "tfl.maximum"(%1, %cst_0) : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %3 = "tfl.rsqrt"(%2) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %4 = tfl.mul(%arg0, %3) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @least_of_softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2xi32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: %[[ARG_MIN:[-a-zA-Z0-9_.]+]] = "tfl.arg_min"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xi32>
// CHECK-NEXT: return %[[ARG_MIN]] : tensor<2xi32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @least_of_softmax(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2xi32> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<i32>
// SAFE-NEXT: %[[SOFTMAX:[-a-zA-Z0-9_.]+]] = "tfl.softmax"(%[[ARG_0]]) <{beta = 1.000000e+00 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
// SAFE-NEXT: %[[ARG_MIN:[-a-zA-Z0-9_.]+]] = "tfl.arg_min"(%[[SOFTMAX]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xi32>
// SAFE-NEXT: return %[[ARG_MIN]] : tensor<2xi32>
// SAFE-NEXT: }
func.func @least_of_softmax(%arg0: tensor<2x3xf32>) -> tensor<2xi32> {
  %0 = "tfl.softmax"(%arg0) <{beta = 1.000000e+00 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %cst = arith.constant dense<1> : tensor<i32>
  %1 = "tfl.arg_min"(%0, %cst) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: func.func @dense_of_one_hot(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xi32>) -> tensor<4x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, -4.000000e+00], [3.000000e+00, 1.000000e+00], [-4.000000e+00, -1.000000e+00]]> : tensor<3x2xf32>
// CHECK-NEXT: %[[EMBEDDING_LOOKUP:[-a-zA-Z0-9_.]+]] = "tfl.embedding_lookup"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<4xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
// CHECK-NEXT: return %[[EMBEDDING_LOOKUP]] : tensor<4x2xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @dense_of_one_hot(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xi32>) -> tensor<4x2xf32> {
// SAFE-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// SAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<3> : tensor<i32>
// SAFE-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<f32>
// SAFE-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// SAFE-NEXT: %[[ONE_HOT:[-a-zA-Z0-9_.]+]] = "tfl.one_hot"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]], %[[CONSTANT_3]]) <{axis = -1 : i32}> : (tensor<4xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<4x3xf32>
// SAFE-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ONE_HOT]], %[[CONSTANT]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, none) -> tensor<4x2xf32>
// SAFE-NEXT: return %[[FULLY_CONNECTED]] : tensor<4x2xf32>
// SAFE-NEXT: }
func.func @dense_of_one_hot(%arg0: tensor<4xi32>) -> tensor<4x2xf32> {
  %cst = arith.constant dense<3> : tensor<i32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<f32>
  %cst_1 = arith.constant dense<0.000000e+00> : tensor<f32>
  %0 = "tfl.one_hot"(%arg0, %cst, %cst_0, %cst_1) <{axis = -1 : i32}> : (tensor<4xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<4x3xf32>
  %cst_2 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %1 = "tfl.no_value"() <{value}> : () -> none
  %2 = "tfl.fully_connected"(%0, %cst_2, %1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, none) -> tensor<4x2xf32>
  return %2 : tensor<4x2xf32>
}

// CHECK-LABEL: func.func @computed_zero(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT: return %[[ARG_0]] : tensor<2xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @computed_zero(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// SAFE-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub %[[ARG_1]], %[[ARG_1]] {fused_activation_function = "NONE"} : tensor<2xf32>
// SAFE-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add %[[ARG_0]], %[[SUB]] {fused_activation_function = "NONE"} : tensor<2xf32>
// SAFE-NEXT: return %[[ADD]] : tensor<2xf32>
// SAFE-NEXT: }
func.func @computed_zero(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tfl.sub %arg1, %arg1 {fused_activation_function = "NONE"} : tensor<2xf32>
  %1 = tfl.add %arg0, %0 {fused_activation_function = "NONE"} : tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: func.func @comparison_that_is_never_true(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xi1>) -> tensor<2xi1> {
// CHECK-NEXT: %[[ZEROS_LIKE:[-a-zA-Z0-9_.]+]] = "tfl.zeros_like"(%[[ARG_0]]) : (tensor<2xi1>) -> tensor<2xi1>
// CHECK-NEXT: return %[[ZEROS_LIKE]] : tensor<2xi1>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @comparison_that_is_never_true(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xi1>) -> tensor<2xi1> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// SAFE-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tfl.cast"(%[[ARG_0]]) : (tensor<2xi1>) -> tensor<2xf32>
// SAFE-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = tfl.less(%[[CAST]], %[[CONSTANT]]) : (tensor<2xf32>, tensor<f32>) -> tensor<2xi1>
// SAFE-NEXT: return %[[LESS]] : tensor<2xi1>
// SAFE-NEXT: }
func.func @comparison_that_is_never_true(%arg0: tensor<2xi1>) -> tensor<2xi1> {
  %0 = "tfl.cast"(%arg0) : (tensor<2xi1>) -> tensor<2xf32>
  %cst = arith.constant dense<0.000000e+00> : tensor<f32>
  %1 = tfl.less(%0, %cst) : (tensor<2xf32>, tensor<f32>) -> tensor<2xi1>
  return %1 : tensor<2xi1>
}

// CHECK-LABEL: func.func @end_as_offset(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1xi32>) -> tensor<?xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<1xi32>
// CHECK-NEXT: %[[STRIDED_SLICE:[-a-zA-Z0-9_.]+]] = "tfl.strided_slice"(%[[ARG_0]], %[[ARG_1]], %[[CONSTANT_1]], %[[CONSTANT]]) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = true, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
// CHECK-NEXT: return %[[STRIDED_SLICE]] : tensor<?xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @end_as_offset(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1xi32>) -> tensor<?xf32> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// SAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<i32>
// SAFE-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_1]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE"}> : (tensor<1xi32>, tensor<i32>) -> tensor<1xi32>
// SAFE-NEXT: %[[STRIDED_SLICE:[-a-zA-Z0-9_.]+]] = "tfl.strided_slice"(%[[ARG_0]], %[[ARG_1]], %[[ADD]], %[[CONSTANT]]) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
// SAFE-NEXT: return %[[STRIDED_SLICE]] : tensor<?xf32>
// SAFE-NEXT: }
func.func @end_as_offset(%arg0: tensor<4xf32>, %arg1: tensor<1xi32>) -> tensor<?xf32> {
  %cst = arith.constant dense<2> : tensor<i32>
  %0 = tfl.add(%arg1, %cst) <{fused_activation_function = "NONE"}> : (tensor<1xi32>, tensor<i32>) -> tensor<1xi32>
  %cst_0 = arith.constant dense<1> : tensor<1xi32>
  %1 = "tfl.strided_slice"(%arg0, %arg1, %0, %cst_0) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
