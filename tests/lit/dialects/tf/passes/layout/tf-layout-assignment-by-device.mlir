// RUN: tfx-opt %s -tf-layout-assignment --check-semantics | FileCheck %s

module attributes {tf.devices = {"/device:GPU:0" = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>}} {
// CHECK: module attributes {tf.devices = {"/device:GPU{{(:)}}0" = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>}} {
// CHECK-LABEL: func.func @floats(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[TRANSPOSE]], %[[ARG_1]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x4x6xf32>, tensor<3x3x2x2xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[CONV2D]], %[[CONST_1]]) : (tensor<1x2x4x6xf32>, tensor<4xi64>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE_1]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @floats(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %conv : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @halves_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf16>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf16>) -> tensor<1x4x6x2xf16> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x4x6x2xf16>, tensor<3x3x2x2xf16>) -> tensor<1x4x6x2xf16>
// CHECK-NEXT: return %[[CONV2D]] : tensor<1x4x6x2xf16>
// CHECK-NEXT: }
func.func @halves_stay(%image: tensor<1x4x6x2xf16>, %filter: tensor<3x3x2x2xf16>) -> tensor<1x4x6x2xf16> {
  %y = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf16>, tensor<3x3x2x2xf16>) -> tensor<1x4x6x2xf16>
  return %y : tensor<1x4x6x2xf16>
}

// CHECK-LABEL: func.func @pointwise_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1x1x2x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x4x6x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[CONV2D]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @pointwise_stays(%image: tensor<1x4x6x2xf32>, %filter: tensor<1x1x2x2xf32>) -> tensor<1x4x6x2xf32> {
  %y = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @cpu_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> {device = "/device:CPU{{(:)}}0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[CONV2D]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @cpu_stays(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32> {
  %y = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1], device = "/device:CPU:0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @inference_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_V3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_5:[-a-zA-Z0-9_.]+]] = "tf.FusedBatchNormV3"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]]) <{is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[FUSED_BATCH_NORM_V3]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RELU]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @inference_stays(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %relu : tensor<1x4x6x2xf32>
}

}
