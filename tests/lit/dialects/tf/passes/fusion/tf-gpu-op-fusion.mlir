// RUN: tfx-opt %s -tf-gpu-op-fusion --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @used_statistics(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>) {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_EX:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_5:[-a-zA-Z0-9_.]+]] = "tf._FusedBatchNormEx"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]]) <{activation_mode = "Relu", is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: return %[[FUSED_BATCH_NORM_EX]], %[[FUSED_BATCH_NORM_EX_1]] : tensor<1x4x6x2xf32>, tensor<2xf32>
// CHECK-NEXT: }
func.func @used_statistics(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>) {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %relu, %norm#1 : tensor<1x4x6x2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @side_input(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_2]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_EX:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_5:[-a-zA-Z0-9_.]+]] = "tf._FusedBatchNormEx"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]], %[[NEG]]) <{activation_mode = "Relu", is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<1x4x6x2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: return %[[FUSED_BATCH_NORM_EX]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @side_input(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>, %z: tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32> {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %late = "tf.Neg"(%z) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %sum = "tf.AddV2"(%late, %norm#0) : (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Relu"(%sum) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @shared_sum(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>) -> (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_2]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_EX:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_EX_5:[-a-zA-Z0-9_.]+]] = "tf._FusedBatchNormEx"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]], %[[NEG]]) <{is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<1x4x6x2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[FUSED_BATCH_NORM_EX]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RELU]], %[[FUSED_BATCH_NORM_EX]] : tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @shared_sum(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>, %z: tensor<1x4x6x2xf32>) -> (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %late = "tf.Neg"(%z) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %sum = "tf.AddV2"(%late, %norm#0) : (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Relu"(%sum) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y, %sum : tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @broadcast_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_V3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_5:[-a-zA-Z0-9_.]+]] = "tf.FusedBatchNormV3"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]]) <{is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_2]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[NEG]], %[[FUSED_BATCH_NORM_V3]]) : (tensor<2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[ADD_V2]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RELU]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @broadcast_stays(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>, %z: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %late = "tf.Neg"(%z) : (tensor<2xf32>) -> tensor<2xf32>
  %sum = "tf.AddV2"(%late, %norm#0) : (tensor<2xf32>, tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Relu"(%sum) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @training_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_V3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_5:[-a-zA-Z0-9_.]+]] = "tf.FusedBatchNormV3"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]]) <{is_training = true}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[FUSED_BATCH_NORM_V3]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RELU]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @training_stays(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = true} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %relu : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @shared_norm_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) {
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM_V3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_1:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_2:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_3:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_4:[-a-zA-Z0-9_.]+]], %[[FUSED_BATCH_NORM_V3_5:[-a-zA-Z0-9_.]+]] = "tf.FusedBatchNormV3"(%[[ARG_0]], %[[ARG_1]], %[[ARG_1]], %[[ARG_1]], %[[ABS]]) <{is_training = false}> : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
// CHECK-NEXT: %[[RELU:[-a-zA-Z0-9_.]+]] = "tf.Relu"(%[[FUSED_BATCH_NORM_V3]]) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[RELU]], %[[FUSED_BATCH_NORM_V3]] : tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @shared_norm_stays(%x: tensor<1x4x6x2xf32>, %v: tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>) {
  %variance = "tf.Abs"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %norm:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %variance) {is_training = false} : (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x4x6x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %relu = "tf.Relu"(%norm#0) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %relu, %norm#0 : tensor<1x4x6x2xf32>, tensor<1x4x6x2xf32>
}
