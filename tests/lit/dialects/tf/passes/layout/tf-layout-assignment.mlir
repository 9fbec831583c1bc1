// RUN: tfx-opt %s -tf-layout-assignment=force-data-format=NCHW --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @attributes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>) -> tensor<1x3x3x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[TRANSPOSE]], %[[ARG_1]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [0, 0, 0, 0, 1, 0, 2, 0], padding = "EXPLICIT", strides = [1, 1, 1, 2]}> : (tensor<1x2x4x6xf32>, tensor<3x3x2x2xf32>) -> tensor<1x2x3x3xf32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[CONV2D]], %[[CONST_1]]) : (tensor<1x2x3x3xf32>, tensor<4xi64>) -> tensor<1x3x3x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE_1]] : tensor<1x3x3x2xf32>
// CHECK-NEXT: }
func.func @attributes(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>) -> tensor<1x3x3x2xf32> {
  %y = "tf.Conv2D"(%image, %filter) {padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 0, 2, 0, 0, 0], strides = [1, 1, 2, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x3x3x2xf32>
  return %y : tensor<1x3x3x2xf32>
}

// CHECK-LABEL: func.func @input_gradient(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[1, 4, 6, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[DATA_FORMAT_VEC_PERMUTE:[-a-zA-Z0-9_.]+]] = "tf.DataFormatVecPermute"(%[[CONST]]) <{dst_format = "NCHW", src_format = "NHWC"}> : (tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST_1]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2DBACKPROP_INPUT:[-a-zA-Z0-9_.]+]] = "tf.Conv2DBackpropInput"(%[[DATA_FORMAT_VEC_PERMUTE]], %[[ARG_1]], %[[TRANSPOSE]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<4xi32>, tensor<3x3x2x2xf32>, tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[CONV2DBACKPROP_INPUT]], %[[CONST_2]]) : (tensor<1x2x4x6xf32>, tensor<4xi64>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE_1]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @input_gradient(%dy: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
  %sizes = "tf.Const"() {value = dense<[1, 4, 6, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %y = "tf.Conv2DBackpropInput"(%sizes, %filter, %dy) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<3x3x2x2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @filter_sizes_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<3x3x2x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[3, 3, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST_1]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_1]], %[[CONST_1]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2DBACKPROP_FILTER:[-a-zA-Z0-9_.]+]] = "tf.Conv2DBackpropFilter"(%[[TRANSPOSE]], %[[CONST]], %[[TRANSPOSE_1]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x4x6xf32>, tensor<4xi32>, tensor<1x2x4x6xf32>) -> tensor<3x3x2x2xf32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: return %[[CONV2DBACKPROP_FILTER]] : tensor<3x3x2x2xf32>
// CHECK-NEXT: }
func.func @filter_sizes_stay(%x: tensor<1x4x6x2xf32>, %dy: tensor<1x4x6x2xf32>) -> tensor<3x3x2x2xf32> {
  %sizes = "tf.Const"() {value = dense<[3, 3, 2, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %y = "tf.Conv2DBackpropFilter"(%x, %sizes, %dy) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<4xi32>, tensor<1x4x6x2xf32>) -> tensor<3x3x2x2xf32>
  return %y : tensor<3x3x2x2xf32>
}

// CHECK-LABEL: func.func @matrix_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<3x2xf32> {
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[ARG_0]], %[[ARG_1]]) : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<3x2xf32>
// CHECK-NEXT: }
func.func @matrix_stays(%x: tensor<3x2xf32>, %v: tensor<2xf32>) -> tensor<3x2xf32> {
  %y = "tf.BiasAdd"(%x, %v) : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @unknown_rank_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<*xf32> {
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_0]]) : (tensor<3x2xf32>) -> tensor<*xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[CAST]], %[[ARG_1]]) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<*xf32>
// CHECK-NEXT: }
func.func @unknown_rank_stays(%x: tensor<3x2xf32>, %v: tensor<2xf32>) -> tensor<*xf32> {
  %any = "tf.Cast"(%x) : (tensor<3x2xf32>) -> tensor<*xf32>
  %y = "tf.BiasAdd"(%any, %v) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
