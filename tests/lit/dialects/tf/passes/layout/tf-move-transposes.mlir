// RUN: tfx-opt %s -tf-move-transposes=direction=end --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @mean(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<1x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[-1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
// CHECK-NEXT: %[[MEAN:[-a-zA-Z0-9_.]+]] = "tf.Mean"(%[[ARG_0]], %[[CONST_2]]) : (tensor<1x4x6x2xf32>, tensor<2xi32>) -> tensor<1x2xf32>
// CHECK-NEXT: return %[[MEAN]] : tensor<1x2xf32>
// CHECK-NEXT: }
func.func @mean(%x: tensor<1x4x6x2xf32>) -> tensor<1x2xf32> {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %axes = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Mean"(%t, %axes) : (tensor<1x2x4x6xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: func.func @mean_that_keeps_axes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<1x2x1x1xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
// CHECK-NEXT: %[[MEAN:[-a-zA-Z0-9_.]+]] = "tf.Mean"(%[[ARG_0]], %[[CONST_2]]) <{keep_dims = true}> : (tensor<1x4x6x2xf32>, tensor<2xi32>) -> tensor<1x1x1x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[MEAN]], %[[CONST]]) : (tensor<1x1x1x2xf32>, tensor<4xi32>) -> tensor<1x2x1x1xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<1x2x1x1xf32>
// CHECK-NEXT: }
func.func @mean_that_keeps_axes(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x1x1xf32> {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %axes = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Mean"(%t, %axes) {keep_dims = true} : (tensor<1x2x4x6xf32>, tensor<2xi32>) -> tensor<1x2x1x1xf32>
  return %y : tensor<1x2x1x1xf32>
}

// CHECK-LABEL: func.func @mean_that_reorders_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<1x2x4xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST]]) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
// CHECK-NEXT: %[[MEAN:[-a-zA-Z0-9_.]+]] = "tf.Mean"(%[[TRANSPOSE]], %[[CONST_1]]) : (tensor<1x2x4x6xf32>, tensor<1xi32>) -> tensor<1x2x4xf32>
// CHECK-NEXT: return %[[MEAN]] : tensor<1x2x4xf32>
// CHECK-NEXT: }
func.func @mean_that_reorders_stays(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x4xf32> {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %axes = "tf.Const"() {value = dense<[3]> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = "tf.Mean"(%t, %axes) : (tensor<1x2x4x6xf32>, tensor<1xi32>) -> tensor<1x2x4xf32>
  return %y : tensor<1x2x4xf32>
}

// CHECK-LABEL: func.func @pad(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> (tensor<1x3x6x9xf32>, tensor<1x2x4x6xf32>) {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST]]) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<{{(\[\[)}}0, 0], [1, 0], [0, 2], [3, 0]]> : tensor<4x2xi64>}> : () -> tensor<4x2xi64>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<{{(\[\[)}}0, 0], [0, 2], [3, 0], [1, 0]]> : tensor<4x2xi64>}> : () -> tensor<4x2xi64>
// CHECK-NEXT: %[[PAD:[-a-zA-Z0-9_.]+]] = "tf.Pad"(%[[ARG_0]], %[[CONST_2]]) : (tensor<1x4x6x2xf32>, tensor<4x2xi64>) -> tensor<1x6x9x3xf32>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[PAD]], %[[CONST]]) : (tensor<1x6x9x3xf32>, tensor<4xi32>) -> tensor<1x3x6x9xf32>
// CHECK-NEXT: return %[[TRANSPOSE_1]], %[[TRANSPOSE]] : tensor<1x3x6x9xf32>, tensor<1x2x4x6xf32>
// CHECK-NEXT: }
func.func @pad(%x: tensor<1x4x6x2xf32>) -> (tensor<1x3x6x9xf32>, tensor<1x2x4x6xf32>) {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %p = "tf.Const"() {value = dense<[[0, 0], [1, 0], [0, 2], [3, 0]]> : tensor<4x2xi64>} : () -> tensor<4x2xi64>
  %y = "tf.Pad"(%t, %p) : (tensor<1x2x4x6xf32>, tensor<4x2xi64>) -> tensor<1x3x6x9xf32>
  return %y, %t : tensor<1x3x6x9xf32>, tensor<1x2x4x6xf32>
}

// CHECK-LABEL: func.func @explicit_padding(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<1x2x4x5xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[MAX_POOL:[-a-zA-Z0-9_.]+]] = "tf.MaxPool"(%[[ARG_0]]) <{data_format = "NHWC", explicit_paddings = [0, 0, 1, 0, 0, 0, 0, 0], ksize = [1, 2, 2, 1], padding = "EXPLICIT", strides = [1, 1, 1, 1]}> : (tensor<1x4x6x2xf32>) -> tensor<1x4x5x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[MAX_POOL]], %[[CONST]]) : (tensor<1x4x5x2xf32>, tensor<4xi32>) -> tensor<1x2x4x5xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<1x2x4x5xf32>
// CHECK-NEXT: }
func.func @explicit_padding(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x4x5xf32> {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %y = "tf.MaxPool"(%t) {data_format = "NCHW", ksize = [1, 1, 2, 2], strides = [1, 1, 1, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0]} : (tensor<1x2x4x6xf32>) -> tensor<1x2x4x5xf32>
  return %y : tensor<1x2x4x5xf32>
}

// CHECK-LABEL: func.func @one_transposed_term_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST]]) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[TRANSPOSE]], %[[ARG_1]]) : (tensor<1x2x4x6xf32>, tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: return %[[ADD_V2]] : tensor<1x2x4x6xf32>
// CHECK-NEXT: }
func.func @one_transposed_term_stays(%x: tensor<1x4x6x2xf32>, %z: tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32> {
  %order = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %t = "tf.Transpose"(%x, %order) : (tensor<1x4x6x2xf32>, tensor<4xi32>) -> tensor<1x2x4x6xf32>
  %y = "tf.AddV2"(%t, %z) : (tensor<1x2x4x6xf32>, tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32>
  return %y : tensor<1x2x4x6xf32>
}
