// RUN: tfx-opt %s -tfl-optimize --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @batch_norm_and_relu6(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-1.000000e+00], [-1.500000e+00]], {{(\[\[)}}2.000000e+00], [-2.000000e+00]]], {{(\[\[\[)}}2.500000e-01], [-2.500000e-01]], {{(\[\[)}}1.000000e+00], [1.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-5.500000e+00, -3.250000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU6", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: return %[[CONV_2D]] : tensor<1x2x2x2xf32>
// CHECK-NEXT: }
func.func @batch_norm_and_relu6(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %cst = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_0 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%arg0, %cst, %cst_0) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %cst_1 = arith.constant dense<[2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %1 = tfl.div(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %cst_2 = arith.constant dense<4.000000e+00> : tensor<1x1x1x2xf32>
  %2 = tfl.sub(%1, %cst_2) <{fused_activation_function = "NONE"}> : (tensor<1x2x2x2xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x2x2xf32>
  %3 = "tfl.relu6"(%2) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %3 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func.func @depthwise_scale(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x2x2x2xf32>) -> tensor<1x1x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}4.000000e+00, 1.200000e+01]], {{(\[\[)}}-8.000000e+00, -1.600000e+01]]]]> : tensor<1x2x1x2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, 8.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[DEPTHWISE_CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.depthwise_conv_2d"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{depth_multiplier = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x2x2x2xf32>, tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x1x2x2xf32>
// CHECK-NEXT: return %[[DEPTHWISE_CONV_2D]] : tensor<1x1x2x2xf32>
// CHECK-NEXT: }
func.func @depthwise_scale(%arg0: tensor<1x2x2x2xf32>) -> tensor<1x1x2x2xf32> {
  %cst = arith.constant dense<[[[[-2.000000e+00, -3.000000e+00]], [[4.000000e+00, 4.000000e+00]]]]> : tensor<1x2x1x2xf32>
  %cst_0 = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
  %0 = "tfl.depthwise_conv_2d"(%arg0, %cst, %cst_0) <{depth_multiplier = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x2x2x2xf32>, tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x1x2x2xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %1 = tfl.mul(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<1x1x2x2xf32>, tensor<2xf32>) -> tensor<1x1x2x2xf32>
  return %1 : tensor<1x1x2x2xf32>
}

// CHECK-LABEL: func.func @scale_after_activation_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[FULLY_CONNECTED]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @scale_after_activation_stays(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %1 = tfl.mul(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shift_of_rows_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<2x1xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[FULLY_CONNECTED]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shift_of_rows_stays(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2x1xf32>
  %1 = tfl.add(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shift_that_adds_an_axis_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<1x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<1x1x2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[FULLY_CONNECTED]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<1x1x2xf32>) -> tensor<1x2x2xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<1x2x2xf32>
// CHECK-NEXT: }
func.func @shift_that_adds_an_axis_stays(%arg0: tensor<2x3xf32>) -> tensor<1x2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<1x1x2xf32>
  %1 = tfl.add(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<1x1x2xf32>) -> tensor<1x2x2xf32>
  return %1 : tensor<1x2x2xf32>
}

// CHECK-LABEL: func.func @shift_that_adds_channels_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, -3.000000e+00, -4.000000e+00]]> : tensor<1x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<4.000000e+00> : tensor<1xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<1x3xf32>, tensor<1xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[FULLY_CONNECTED]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[ADD]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shift_that_adds_channels_stays(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, -3.000000e+00, -4.000000e+00]]> : tensor<1x3xf32>
  %cst_0 = arith.constant dense<4.000000e+00> : tensor<1xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<1x3xf32>, tensor<1xf32>) -> tensor<2x1xf32>
  %cst_1 = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
  %1 = tfl.add(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @infinite_scale_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0x7F800000> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[FULLY_CONNECTED]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @infinite_scale_stays(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<0x7F800000> : tensor<f32>
  %1 = tfl.mul(%0, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shared_result_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tfl.relu"(%[[FULLY_CONNECTED]]) : (tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[RELU]], %[[FULLY_CONNECTED]] : tensor<2x2xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shared_result_stays(%arg0: tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1, %0 : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @scale_and_shift_of_input(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[6.000000e+00, 1.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}-4.000000e+00, 1.200000e+01, -8.000000e+00], [4.000000e+00, -9.000000e+00, -1.200000e+01]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @scale_and_shift_of_input(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[2.000000e+00, -3.000000e+00, -4.000000e+00]> : tensor<3xf32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-4.000000e+00, 4.000000e+00, -1.000000e+00]> : tensor<3xf32>
  %1 = tfl.sub(%0, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %cst_1 = arith.constant dense<[[-2.000000e+00, -4.000000e+00, 2.000000e+00], [2.000000e+00, 3.000000e+00, 3.000000e+00]]> : tensor<2x3xf32>
  %cst_2 = arith.constant dense<[-4.000000e+00, 2.000000e+00]> : tensor<2xf32>
  %2 = "tfl.fully_connected"(%1, %cst_1, %cst_2) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shift_before_valid_convolution(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-2.000000e+00], [-3.000000e+00]], {{(\[\[)}}4.000000e+00], [-4.000000e+00]]], {{(\[\[\[)}}-1.000000e+00], [1.000000e+00]], {{(\[\[)}}-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-1.300000e+01, -1.900000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: return %[[CONV_2D]] : tensor<1x2x2x2xf32>
// CHECK-NEXT: }
func.func @shift_before_valid_convolution(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %cst_0 = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %1 = "tfl.conv_2d"(%0, %cst_0, %cst_1) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func.func @shift_before_same_convolution_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x3x3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-2.000000e+00], [-3.000000e+00]], {{(\[\[)}}4.000000e+00], [-4.000000e+00]]], {{(\[\[\[)}}-1.000000e+00], [1.000000e+00]], {{(\[\[)}}-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_0]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE"}> : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[ADD]], %[[CONSTANT_1]], %[[CONSTANT]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
// CHECK-NEXT: return %[[CONV_2D]] : tensor<1x3x3x2xf32>
// CHECK-NEXT: }
func.func @shift_before_same_convolution_stays(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x3x3x2xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %cst_0 = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %1 = "tfl.conv_2d"(%0, %cst_0, %cst_1) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  return %1 : tensor<1x3x3x2xf32>
}

// CHECK-LABEL: func.func @same_padding(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-2.000000e+00], [-3.000000e+00]], {{(\[\[)}}4.000000e+00], [-4.000000e+00]]], {{(\[\[\[)}}-1.000000e+00], [1.000000e+00]], {{(\[\[)}}-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 2 : i32, stride_w = 2 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: return %[[CONV_2D]] : tensor<1x2x2x2xf32>
// CHECK-NEXT: }
func.func @same_padding(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %cst = arith.constant dense<[[0, 0], [0, 1], [0, 1], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%arg0, %cst) : (tensor<1x3x3x1xf32>, tensor<4x2xi32>) -> tensor<1x4x4x1xf32>
  %cst_0 = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %1 = "tfl.conv_2d"(%0, %cst_0, %cst_1) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32}> : (tensor<1x4x4x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func.func @other_padding_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-3.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-2.000000e+00], [-3.000000e+00]], {{(\[\[)}}4.000000e+00], [-4.000000e+00]]], {{(\[\[\[)}}-1.000000e+00], [1.000000e+00]], {{(\[\[)}}-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}0, 0], [1, 0], [1, 0], [0, 0]]> : tensor<4x2xi32>
// CHECK-NEXT: %[[PAD:[-a-zA-Z0-9_.]+]] = "tfl.pad"(%[[ARG_0]], %[[CONSTANT_2]]) : (tensor<1x3x3x1xf32>, tensor<4x2xi32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[PAD]], %[[CONSTANT_1]], %[[CONSTANT]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32}> : (tensor<1x4x4x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: return %[[CONV_2D]] : tensor<1x2x2x2xf32>
// CHECK-NEXT: }
func.func @other_padding_stays(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %cst = arith.constant dense<[[0, 0], [1, 0], [1, 0], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%arg0, %cst) : (tensor<1x3x3x1xf32>, tensor<4x2xi32>) -> tensor<1x4x4x1xf32>
  %cst_0 = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_1 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %1 = "tfl.conv_2d"(%0, %cst_0, %cst_1) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32}> : (tensor<1x4x4x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func.func @scale_of_fake_quantized_weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-4.000000e+00, 2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}4.000000e+00, 6.000000e+00, -8.000000e+00], [2.000000e+00, -5.000000e-01, 5.000000e-01]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[QUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.quantize"(%[[CONSTANT_1]]) <{qtype = tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {6.000000e-01,3.500000e-01}>>}> : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {6.000000e-01,3.500000e-01}>>
// CHECK-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[QUANTIZE]]) : (tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {6.000000e-01,3.500000e-01}>>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[DEQUANTIZE]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @scale_of_fake_quantized_weights(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %0 = "tfl.quantize"(%cst) <{qtype = tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>}> : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>
  %1 = "tfl.dequantize"(%0) : (tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %2 = "tfl.fully_connected"(%arg0, %1, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<[2.000000e+00, -5.000000e-01]> : tensor<2xf32>
  %3 = tfl.mul(%2, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shift_before_fake_quantized_weights(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0.399999619, -1.240000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[QUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.quantize"(%[[CONSTANT_1]]) <{qtype = tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {3.000000e-01,0.69999999999999996}>>}> : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {3.000000e-01,0.69999999999999996}>>
// CHECK-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[QUANTIZE]]) : (tensor<2x3x!quant.uniform<i8<-127{{(:)}}127>:f32{{(:)}}0, {3.000000e-01,0.69999999999999996}>>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[DEQUANTIZE]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shift_before_fake_quantized_weights(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<2.000000e+00> : tensor<f32>
  %0 = tfl.add(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %1 = "tfl.quantize"(%cst_0) <{qtype = tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>}> : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>
  %2 = "tfl.dequantize"(%1) : (tensor<2x3x!quant.uniform<i8<-127:127>:f32:0, {3.000000e-01,0.69999999999999996}>>) -> tensor<2x3xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %3 = "tfl.fully_connected"(%0, %2, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @bias_through_reshape(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<3xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}-2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, 1.000000e+00], [-4.000000e+00, -4.000000e+00, 1.000000e+00], [2.000000e+00, 4.000000e+00, 2.000000e+00]]> : tensor<4x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0.000000e+00, -3.000000e+00, 0.000000e+00, -6.000000e+00]> : tensor<4xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[FULLY_CONNECTED]], %[[CONSTANT]]) : (tensor<2x4xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<2x2x2xf32>
// CHECK-NEXT: }
func.func @bias_through_reshape(%arg0: tensor<2x3xf32>) -> tensor<2x2x2xf32> {
  %cst = arith.constant dense<[[-2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, 1.000000e+00], [-4.000000e+00, -4.000000e+00, 1.000000e+00], [2.000000e+00, 4.000000e+00, 2.000000e+00]]> : tensor<4x3xf32>
  %cst_0 = arith.constant dense<[-4.000000e+00, -2.000000e+00, -2.000000e+00, -4.000000e+00]> : tensor<4xf32>
  %0 = "tfl.fully_connected"(%arg0, %cst, %cst_0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<4xf32>) -> tensor<2x4xf32>
  %cst_1 = arith.constant dense<2> : tensor<3xi32>
  %1 = "tfl.reshape"(%0, %cst_1) : (tensor<2x4xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %cst_2 = arith.constant dense<[[4.000000e+00, -1.000000e+00], [2.000000e+00, -2.000000e+00]]> : tensor<2x2xf32>
  %2 = tfl.add(%1, %cst_2) <{fused_activation_function = "NONE"}> : (tensor<2x2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32>
  %3 = "tfl.relu"(%2) : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %3 : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @bias_through_transpose(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0, 3, 1, 2]> : tensor<4xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[)}}-2.000000e+00], [-3.000000e+00]], {{(\[\[)}}4.000000e+00], [-4.000000e+00]]], {{(\[\[\[)}}-1.000000e+00], [1.000000e+00]], {{(\[\[)}}-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONV_2D:[-a-zA-Z0-9_.]+]] = "tfl.conv_2d"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[CONV_2D]], %[[CONSTANT]]) : (tensor<1x2x2x2xf32>, tensor<4xi32>) -> tensor<1x2x2x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<1x2x2x2xf32>
// CHECK-NEXT: }
func.func @bias_through_transpose(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %cst = arith.constant dense<[[[[-2.000000e+00], [-3.000000e+00]], [[4.000000e+00], [-4.000000e+00]]], [[[-1.000000e+00], [1.000000e+00]], [[-4.000000e+00], [-4.000000e+00]]]]> : tensor<2x2x2x1xf32>
  %cst_0 = arith.constant dense<-3.000000e+00> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%arg0, %cst, %cst_0) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %cst_1 = arith.constant dense<[0, 3, 1, 2]> : tensor<4xi32>
  %1 = "tfl.transpose"(%0, %cst_1) : (tensor<1x2x2x2xf32>, tensor<4xi32>) -> tensor<1x2x2x2xf32>
  %cst_2 = arith.constant dense<4.000000e+00> : tensor<2x1x1xf32>
  %2 = tfl.add(%1, %cst_2) <{fused_activation_function = "NONE"}> : (tensor<1x2x2x2xf32>, tensor<2x1x1xf32>) -> tensor<1x2x2x2xf32>
  return %2 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func.func @bias_of_transposed_3d_convolution(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x1x1x2x2xf32>) -> (tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[4.000000e+00, -2.000000e+00, -2.000000e+00]> : tensor<3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[\[)}}-2.000000e+00, -4.000000e+00], [2.000000e+00, 2.000000e+00], [3.000000e+00, 3.000000e+00]]]]]> : tensor<1x1x1x3x2xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 1, 1, 2, 3]> : tensor<5xi32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 1, 1, 2, 2]> : tensor<5xi32>
// CHECK-NEXT: %[[CONSTANT_4:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[\[\[)}}-2.000000e+00, -3.000000e+00], [4.000000e+00, 4.000000e+00]]]]]> : tensor<1x1x1x2x2xf32>
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[CONSTANT_5:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONV_3D_TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.conv_3d_transpose"(%[[CONSTANT_3]], %[[CONSTANT_4]], %[[ARG_0]], %[[CONSTANT_5]]) <{dilation_d_factor = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_d = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<5xi32>, tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x2xf32>, tensor<2xf32>) -> tensor<1x1x1x2x2xf32>
// CHECK-NEXT: %[[CONV_3D_TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tfl.conv_3d_transpose"(%[[CONSTANT_2]], %[[CONSTANT_1]], %[[ARG_0]], %[[NO_VALUE]]) <{dilation_d_factor = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_d = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<5xi32>, tensor<1x1x1x3x2xf32>, tensor<1x1x1x2x2xf32>, none) -> tensor<1x1x1x2x3xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[CONV_3D_TRANSPOSE_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<1x1x1x2x3xf32>, tensor<3xf32>) -> tensor<1x1x1x2x3xf32>
// CHECK-NEXT: return %[[CONV_3D_TRANSPOSE]], %[[ADD]] : tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x3xf32>
// CHECK-NEXT: }
func.func @bias_of_transposed_3d_convolution(%arg0: tensor<1x1x1x2x2xf32>) -> (tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x3xf32>) {
  %cst = arith.constant dense<[1, 1, 1, 2, 2]> : tensor<5xi32>
  %cst_0 = arith.constant dense<[[[[[-2.000000e+00, -3.000000e+00], [4.000000e+00, 4.000000e+00]]]]]> : tensor<1x1x1x2x2xf32>
  %0 = "tfl.no_value"() <{value}> : () -> none
  %1 = "tfl.conv_3d_transpose"(%cst, %cst_0, %arg0, %0) <{dilation_d_factor = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_d = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<5xi32>, tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x2xf32>, none) -> tensor<1x1x1x2x2xf32>
  %cst_1 = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
  %2 = tfl.add(%1, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<1x1x1x2x2xf32>, tensor<2xf32>) -> tensor<1x1x1x2x2xf32>
  %cst_2 = arith.constant dense<[1, 1, 1, 2, 3]> : tensor<5xi32>
  %cst_3 = arith.constant dense<[[[[[-2.000000e+00, -4.000000e+00], [2.000000e+00, 2.000000e+00], [3.000000e+00, 3.000000e+00]]]]]> : tensor<1x1x1x3x2xf32>
  %3 = "tfl.no_value"() <{value}> : () -> none
  %4 = "tfl.conv_3d_transpose"(%cst_2, %cst_3, %arg0, %3) <{dilation_d_factor = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_d = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<5xi32>, tensor<1x1x1x3x2xf32>, tensor<1x1x1x2x2xf32>, none) -> tensor<1x1x1x2x3xf32>
  %cst_4 = arith.constant dense<[4.000000e+00, -2.000000e+00, -2.000000e+00]> : tensor<3xf32>
  %5 = tfl.add(%4, %cst_4) <{fused_activation_function = "NONE"}> : (tensor<1x1x1x2x3xf32>, tensor<3xf32>) -> tensor<1x1x1x2x3xf32>
  return %2, %5 : tensor<1x1x1x2x2xf32>, tensor<1x1x1x2x3xf32>
}

// CHECK-LABEL: func.func @reshapes_around_dense(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x3xf32>) -> tensor<2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2x2xf32>
// CHECK-NEXT: }
func.func @reshapes_around_dense(%arg0: tensor<2x2x3xf32>) -> tensor<2x2x2xf32> {
  %cst = arith.constant dense<[4, 3]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x2x3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %cst_0 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %cst_2 = arith.constant dense<2> : tensor<3xi32>
  %2 = "tfl.reshape"(%1, %cst_2) : (tensor<4x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  return %2 : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @reshape_that_cuts_other_rows_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x6xf32>) -> tensor<4x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[4, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_2]]) : (tensor<2x6xf32>, tensor<2xi32>) -> tensor<4x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[RESHAPE]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<4x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<4x2xf32>
// CHECK-NEXT: }
func.func @reshape_that_cuts_other_rows_stays(%arg0: tensor<2x6xf32>) -> tensor<4x2xf32> {
  %cst = arith.constant dense<[4, 3]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<2x6xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %cst_0 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: func.func @dense_of_one_input(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x1xf32>) -> tensor<3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[CONSTANT]]) <{fused_activation_function = "NONE"}> : (tensor<3x1xf32>, tensor<2xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[MUL]] : tensor<3x2xf32>
// CHECK-NEXT: }
func.func @dense_of_one_input(%arg0: tensor<3x1xf32>) -> tensor<3x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00], [3.000000e+00]]> : tensor<2x1xf32>
  %0 = "tfl.no_value"() <{value}> : () -> none
  %1 = "tfl.fully_connected"(%arg0, %cst, %0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<3x1xf32>, tensor<2x1xf32>, none) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @constant_input(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x3xf32>) -> tensor<2x4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<4x3xf32>, tensor<2x3xf32>, none) -> tensor<4x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[FULLY_CONNECTED]], %[[CONSTANT]]) : (tensor<4x2xf32>, tensor<2xi32>) -> tensor<2x4xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<2x4xf32>
// CHECK-NEXT: }
func.func @constant_input(%arg0: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %0 = "tfl.no_value"() <{value}> : () -> none
  %1 = "tfl.fully_connected"(%cst, %arg0, %0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// CHECK-LABEL: func.func @rows_masked_twice(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x1xi1>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_1]], %[[FULLY_CONNECTED]], %[[CONSTANT_2]]) : (tensor<2x1xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[SELECT_V2]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @rows_masked_twice(%arg0: tensor<2x3xf32>, %arg1: tensor<2x1xi1>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<f32>
  %0 = "tfl.select_v2"(%arg1, %arg0, %cst) : (tensor<2x1xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %cst_1 = arith.constant dense<[-2.000000e+00, -4.000000e+00]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.select_v2"(%arg1, %1, %cst) : (tensor<2x1xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @elements_masked_twice_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x2xi1>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}-2.000000e+00, -3.000000e+00], [4.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_1]], %[[ARG_0]], %[[CONSTANT_2]]) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[SELECT_V2]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[SELECT_V2_1:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_1]], %[[FULLY_CONNECTED]], %[[CONSTANT_2]]) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[SELECT_V2_1]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @elements_masked_twice_stay(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xi1>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<f32>
  %0 = "tfl.select_v2"(%arg1, %arg0, %cst) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %cst_0 = arith.constant dense<[[-2.000000e+00, -3.000000e+00], [4.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>
  %cst_1 = arith.constant dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.select_v2"(%arg1, %1, %cst) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @reshape_after_dense_and_tanh(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x2xf32>) -> tensor<2x3x1xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}5.000000e-01, -2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<2x3x2xf32>, tensor<1x2xf32>, none) -> tensor<2x3x1xf32>
// CHECK-NEXT: %[[TANH:[-a-zA-Z0-9_.]+]] = "tfl.tanh"(%[[FULLY_CONNECTED]]) : (tensor<2x3x1xf32>) -> tensor<2x3x1xf32>
// CHECK-NEXT: return %[[TANH]] : tensor<2x3x1xf32>
// CHECK-NEXT: }
func.func @reshape_after_dense_and_tanh(%x: tensor<2x3x2xf32>) -> tensor<2x3x1xf32> {
  %weights = arith.constant dense<[[0.5, -2.0]]> : tensor<1x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %shape = arith.constant dense<[2, 3, 1]> : tensor<3xi32>
  %rows = "tfl.fully_connected"(%x, %weights, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3x2xf32>, tensor<1x2xf32>, none) -> tensor<6x1xf32>
  %bounded = "tfl.tanh"(%rows) : (tensor<6x1xf32>) -> tensor<6x1xf32>
  %y = "tfl.reshape"(%bounded, %shape) : (tensor<6x1xf32>, tensor<3xi32>) -> tensor<2x3x1xf32>
  return %y : tensor<2x3x1xf32>
}
