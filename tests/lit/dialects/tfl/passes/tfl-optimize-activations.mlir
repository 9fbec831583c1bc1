// RUN: tfx-opt %s -tfl-optimize --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @clamps_merge(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[RELU_0_TO_1:[-a-zA-Z0-9_.]+]] = "tfl.relu_0_to_1"(%[[ARG_0]]) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[RELU_0_TO_1]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @clamps_merge(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu_n1_to_1"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func.func @bound_that_broadcasts_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[MAXIMUM:[-a-zA-Z0-9_.]+]] = "tfl.maximum"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<1xf32>, tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: return %[[MAXIMUM]] : tensor<2xf32>
// CHECK-NEXT: }
func.func @bound_that_broadcasts_stays(%arg0: tensor<1xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<2xf32>
  %0 = "tfl.maximum"(%arg0, %cst) : (tensor<1xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func @activation_narrows(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add %[[ARG_0]], %[[ARG_1]] {fused_activation_function = "RELU6"} : tensor<4xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @activation_narrows(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tfl.add %arg0, %arg1 {fused_activation_function = "RELU"} : tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func.func @hard_swish(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[HARD_SWISH:[-a-zA-Z0-9_.]+]] = "tfl.hard_swish"(%[[ARG_0]]) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[HARD_SWISH]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @hard_swish(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<3.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tfl.mul %arg0, %1 {fused_activation_function = "NONE"} : tensor<4xf32>
  %cst_0 = arith.constant dense<6.000000e+00> : tensor<f32>
  %3 = tfl.div(%2, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: func.func @hard_swish_whose_factor_is_in_the_weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1.200000e+01, 1.800000e+01, -2.400000e+01], [-2.400000e+01, 6.000000e+00, -6.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[HARD_SWISH:[-a-zA-Z0-9_.]+]] = "tfl.hard_swish"(%[[ARG_0]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[HARD_SWISH]], %[[CONSTANT]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @hard_swish_whose_factor_is_in_the_weights(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<3.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %1 = "tfl.relu6"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = tfl.mul %arg0, %1 {fused_activation_function = "NONE"} : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %3 = "tfl.fully_connected"(%2, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @other_shift_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_0]], %[[CONSTANT]]) <{fused_activation_function = "RELU6"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul %[[ARG_0]], %[[ADD]] {fused_activation_function = "NONE"} : tensor<4xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @other_shift_stays(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tfl.mul %arg0, %1 {fused_activation_function = "NONE"} : tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: func.func @gelu_by_erf(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[GELU:[-a-zA-Z0-9_.]+]] = "tfl.gelu"(%[[ARG_0]]) <{approximate = false}> : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[GELU]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @gelu_by_erf(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<5.000000e-01> : tensor<f32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %cst_0 = arith.constant dense<1.41421354> : tensor<f32>
  %1 = tfl.div(%arg0, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Erf"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %cst_1 = arith.constant dense<1.000000e+00> : tensor<f32>
  %3 = tfl.add(%2, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = tfl.mul %0, %3 {fused_activation_function = "NONE"} : tensor<4xf32>
  return %4 : tensor<4xf32>
}

// CHECK-LABEL: func.func @gelu_of_a_multiple(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-0.707106769> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<-2.82842708> : tensor<f32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[GELU:[-a-zA-Z0-9_.]+]] = "tfl.gelu"(%[[MUL]]) <{approximate = false}> : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %[[MUL_1:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[GELU]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[MUL_1]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @gelu_of_a_multiple(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tf.Erfc"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tfl.mul %arg0, %1 {fused_activation_function = "NONE"} : tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: func.func @gelu_by_tanh(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[GELU:[-a-zA-Z0-9_.]+]] = "tfl.gelu"(%[[ARG_0]]) <{approximate = true}> : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[GELU]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @gelu_by_tanh(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<5.000000e-01> : tensor<f32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %cst_0 = arith.constant dense<3.000000e+00> : tensor<f32>
  %1 = tfl.pow(%arg0, %cst_0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %cst_1 = arith.constant dense<4.471500e-02> : tensor<f32>
  %2 = tfl.mul(%1, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = tfl.add %arg0, %2 {fused_activation_function = "NONE"} : tensor<4xf32>
  %cst_2 = arith.constant dense<0.797884583> : tensor<f32>
  %4 = tfl.mul(%3, %cst_2) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %5 = "tfl.tanh"(%4) : (tensor<4xf32>) -> tensor<4xf32>
  %cst_3 = arith.constant dense<1.000000e+00> : tensor<f32>
  %6 = tfl.add(%5, %cst_3) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %7 = tfl.mul %0, %6 {fused_activation_function = "NONE"} : tensor<4xf32>
  return %7 : tensor<4xf32>
}

// CHECK-LABEL: func.func @sigmoid(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[LOGISTIC:[-a-zA-Z0-9_.]+]] = "tfl.logistic"(%[[ARG_0]]) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[LOGISTIC]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @sigmoid(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<1.000000e+00> : tensor<f32>
  %0 = "tfl.neg"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.exp"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<f32>
  %2 = tfl.add(%1, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = tfl.div(%cst, %2) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: func.func @elu(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[ELU:[-a-zA-Z0-9_.]+]] = "tfl.elu"(%[[ARG_0]]) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[ELU]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @elu(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<f32>
  %0 = tfl.greater(%arg0, %cst) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.select_v2"(%0, %cst, %arg0) : (tensor<4xi1>, tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<f32>
  %3 = tfl.sub(%2, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.select_v2"(%0, %arg0, %3) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// CHECK-LABEL: func.func @leaky_relu(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[LEAKY_RELU:[-a-zA-Z0-9_.]+]] = "tfl.leaky_relu"(%[[ARG_0]]) <{alpha = 2.500000e-01 : f32}> : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[LEAKY_RELU]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @leaky_relu(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<2.500000e-01> : tensor<f32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%arg0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func.func @steep_slope_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[MAXIMUM:[-a-zA-Z0-9_.]+]] = "tfl.maximum"(%[[ARG_0]], %[[MUL]]) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[MAXIMUM]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @steep_slope_stays(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%arg0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func.func @prelu(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, 3.000000e+00, 4.000000e+00]> : tensor<3xf32>
// CHECK-NEXT: %[[PRELU:[-a-zA-Z0-9_.]+]] = "tfl.prelu"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[PRELU]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @prelu(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.relu"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tfl.neg"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.relu"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %cst = arith.constant dense<[2.000000e+00, -3.000000e+00, -4.000000e+00]> : tensor<3xf32>
  %3 = tfl.mul(%2, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %4 = tfl.add %0, %3 {fused_activation_function = "NONE"} : tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> tensor<3x3xf32> {
// CHECK-NEXT: %[[SOFTMAX:[-a-zA-Z0-9_.]+]] = "tfl.softmax"(%[[ARG_0]]) <{beta = 1.000000e+00 : f32}> : (tensor<3x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: return %[[SOFTMAX]] : tensor<3x3xf32>
// CHECK-NEXT: }
func.func @softmax(%arg0: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%arg0, %cst) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3x1xf32>
  %1 = tfl.sub(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<3x1xf32>) -> tensor<3x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %cst_0 = arith.constant dense<1> : tensor<1xi32>
  %3 = "tfl.sum"(%2, %cst_0) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3x1xf32>
  %4 = tfl.div(%2, %3) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<3x1xf32>) -> tensor<3x3xf32>
  return %4 : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @softmax_of_columns_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> tensor<3x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0> : tensor<1xi32>
// CHECK-NEXT: %[[REDUCE_MAX:[-a-zA-Z0-9_.]+]] = "tfl.reduce_max"(%[[ARG_0]], %[[CONSTANT]]) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_0]], %[[REDUCE_MAX]]) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: %[[EXP:[-a-zA-Z0-9_.]+]] = "tfl.exp"(%[[SUB]]) : (tensor<3x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tfl.sum"(%[[EXP]], %[[CONSTANT]]) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
// CHECK-NEXT: %[[DIV:[-a-zA-Z0-9_.]+]] = tfl.div(%[[EXP]], %[[SUM]]) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: return %[[DIV]] : tensor<3x3xf32>
// CHECK-NEXT: }
func.func @softmax_of_columns_stays(%arg0: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %cst = arith.constant dense<0> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%arg0, %cst) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  %1 = tfl.sub(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %cst_0 = arith.constant dense<0> : tensor<1xi32>
  %3 = "tfl.sum"(%2, %cst_0) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  %4 = tfl.div(%2, %3) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
  return %4 : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @log_softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[LOG_SOFTMAX:[-a-zA-Z0-9_.]+]] = "tfl.log_softmax"(%[[ARG_0]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[LOG_SOFTMAX]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @log_softmax(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %cst = arith.constant dense<-1> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %1 = tfl.sub(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<1> : tensor<1xi32>
  %3 = "tfl.sum"(%2, %cst_0) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %4 = "tfl.log"(%3) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %5 = tfl.sub(%1, %4) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @l2_normalization(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> tensor<3x3xf32> {
// CHECK-NEXT: %[[L2_NORMALIZATION:[-a-zA-Z0-9_.]+]] = "tfl.l2_normalization"(%[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: return %[[L2_NORMALIZATION]] : tensor<3x3xf32>
// CHECK-NEXT: }
func.func @l2_normalization(%arg0: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "tfl.square"(%arg0) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %cst = arith.constant dense<1> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %cst) <{keep_dims = true}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3x1xf32>
  %cst_0 = arith.constant dense<9.99999996E-13> : tensor<f32>
  %2 = "tfl.maximum"(%1, %cst_0) : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %3 = "tfl.rsqrt"(%2) : (tensor<3x1xf32>) -> tensor<3x1xf32>
  %4 = tfl.mul(%arg0, %3) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<3x1xf32>) -> tensor<3x3xf32>
  return %4 : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @norms_along_the_wrong_axis_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> tensor<3x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<9.99999996E-13> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[SQUARE:[-a-zA-Z0-9_.]+]] = "tfl.square"(%[[ARG_0]]) : (tensor<3x3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tfl.sum"(%[[SQUARE]], %[[CONSTANT_1]]) <{keep_dims = false}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
// CHECK-NEXT: %[[MAXIMUM:[-a-zA-Z0-9_.]+]] = "tfl.maximum"(%[[SUM]], %[[CONSTANT]]) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT: %[[RSQRT:[-a-zA-Z0-9_.]+]] = "tfl.rsqrt"(%[[MAXIMUM]]) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[RSQRT]]) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<3x3xf32>
// CHECK-NEXT: }
func.func @norms_along_the_wrong_axis_stay(%arg0: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "tfl.square"(%arg0) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %cst = arith.constant dense<1> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %cst) <{keep_dims = false}> : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  %cst_0 = arith.constant dense<9.99999996E-13> : tensor<f32>
  %2 = "tfl.maximum"(%1, %cst_0) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %3 = "tfl.rsqrt"(%2) : (tensor<3xf32>) -> tensor<3xf32>
  %4 = tfl.mul(%arg0, %3) <{fused_activation_function = "NONE"}> : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %4 : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @infinite_slope(
// CHECK-NOT: tfl.prelu
func.func @infinite_slope(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %slopes = arith.constant dense<[2.0, 0x7F800000]> : tensor<2xf32>
  %0 = "tfl.relu"(%x) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %1 = "tfl.neg"(%x) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %2 = "tfl.relu"(%1) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %3 = tfl.mul(%2, %slopes) <{fused_activation_function = "NONE"}> : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %4 = tfl.add %0, %3 {fused_activation_function = "NONE"} : tensor<4x2xf32>
  return %4 : tensor<4x2xf32>
}

// CHECK-LABEL: func.func private @fake_quantized_nan(
// CHECK: tfl.fully_connected
// CHECK: tfl.add
func.func private @fake_quantized_nan(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %bias = arith.constant dense<[-2.0, -4.0]> : tensor<2xf32>
  %shift = arith.constant dense<[0.4, 0x7FC00000]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %bias) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.quantize"(%shift) <{qtype = tensor<2x!quant.uniform<i8:f32, 0.25>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.25>>
  %2 = "tfl.dequantize"(%1) : (tensor<2x!quant.uniform<i8:f32, 0.25>>) -> tensor<2xf32>
  %3 = tfl.add(%0, %2) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @empty_bias(
// CHECK-NEXT: return %arg0
func.func @empty_bias(%x: tensor<?x0xf32>) -> tensor<?x0xf32> {
  %bias = arith.constant dense<> : tensor<0xf32>
  %y = tfl.add(%x, %bias) <{fused_activation_function = "RELU"}> : (tensor<?x0xf32>, tensor<0xf32>) -> tensor<?x0xf32>
  return %y : tensor<?x0xf32>
}
