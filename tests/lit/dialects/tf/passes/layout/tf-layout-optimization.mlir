// RUN: tfx-opt %s -tf-layout-optimization=force-data-format=NCHW -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @residual_block(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_0]], %[[CONST_1]]) : (tensor<1x4x6x2xf32>, tensor<4xi64>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[TRANSPOSE]], %[[ARG_1]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x4x6xf32>, tensor<3x3x2x2xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_2]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_V3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_5:[-a-zA-Z0-9_.]+]] = "tf.FusedBatchNormV3"(%[[CONV2D]], %[[ARG_2]], %[[ARG_2]], %[[ARG_2]], %[[ABS]]) <{data_format = "NCHW", is_training = false}> : (tensor<1x2x4x6xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x2x4x6xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[FUSED_BATCH_NORM_V3]]) : (tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[CONV2D_1:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[RELU]], %[[ARG_1]]) <{data_format = "NCHW", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x4x6xf32>, tensor<3x3x2x2xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[CONV2D_1]], %[[RELU]]) : (tensor<1x2x4x6xf32>, tensor<1x2x4x6xf32>) -> tensor<1x2x4x6xf32>
// CHECK-NEXT: %[[MEAN:[-a-zA-Z0-9_.]+]] = "tf.Mean"(%[[ADD_V2]], %[[CONST]]) : (tensor<1x2x4x6xf32>, tensor<2xi32>) -> tensor<1x2xf32>
// CHECK-NEXT: return %[[MEAN]] : tensor<1x2xf32>
// CHECK-NEXT: }
func.func @residual_block(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>, %v: tensor<2xf32>) -> tensor<1x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%conv, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %again = "tf.Conv2D"(%relu, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %sum = "tf.AddV2"(%again, %relu) : (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %axes = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Mean"(%sum, %axes) : (tensor<1x4x6x2xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
