// RUN: tfx-opt %s -tf-fused-kernel-matcher --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @late_bias(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_2]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[FUSED_CONV2D:[-a-zA-Z0-9_.]+]] = "tf._FusedConv2D"(%[[ARG_0]], %[[ARG_1]], %[[NEG]]) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd", "Relu6"], num_args = 1 : i64, operandSegmentSizes = array<i32{{(:)}} 1, 1, 1, 0>, padding = "SAME", strides = [1, 1, 1, 1]}> {TArgs = [f32]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[FUSED_CONV2D]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @late_bias(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %bias = "tf.Neg"(%v) : (tensor<2xf32>) -> tensor<2xf32>
  %biased = "tf.BiasAdd"(%conv, %bias) : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Relu6"(%biased) : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @shared_sum_keeps_its_activation(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[FUSED_MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf._FusedMatMul"(%[[ARG_0]], %[[ARG_1]], %[[ARG_2]]) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd"]}> : (tensor<2x3xf32>, tensor<3x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[ELU:[-a-zA-Z0-9_.]+]] = "tf.Elu"(%[[FUSED_MAT_MUL]]) : (tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[ELU]], %[[FUSED_MAT_MUL]] : tensor<2x2xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shared_sum_keeps_its_activation(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %v: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %product = "tf.MatMul"(%x, %w) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %biased = "tf.BiasAdd"(%product, %v) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %y = "tf.Elu"(%biased) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y, %biased : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shared_product_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[ARG_0]], %[[ARG_1]]) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[MAT_MUL]], %[[ARG_2]]) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[MAT_MUL]], %[[BIAS_ADD]] : tensor<2x2xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @shared_product_stays(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %v: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %product = "tf.MatMul"(%x, %w) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %biased = "tf.BiasAdd"(%product, %v) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %product, %biased : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @doubles_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf64>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x2xf64>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf64>) -> tensor<2x2xf64> {
// CHECK-NEXT: %[[MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[ARG_0]], %[[ARG_1]]) : (tensor<2x3xf64>, tensor<3x2xf64>) -> tensor<2x2xf64>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[MAT_MUL]], %[[ARG_2]]) : (tensor<2x2xf64>, tensor<2xf64>) -> tensor<2x2xf64>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<2x2xf64>
// CHECK-NEXT: }
func.func @doubles_stay(%x: tensor<2x3xf64>, %w: tensor<3x2xf64>, %v: tensor<2xf64>) -> tensor<2x2xf64> {
  %product = "tf.MatMul"(%x, %w) : (tensor<2x3xf64>, tensor<3x2xf64>) -> tensor<2x2xf64>
  %biased = "tf.BiasAdd"(%product, %v) : (tensor<2x2xf64>, tensor<2xf64>) -> tensor<2x2xf64>
  return %biased : tensor<2x2xf64>
}

// CHECK-LABEL: func.func @product_on_gpu_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[ARG_0]], %[[ARG_1]]) {device = "/device:GPU{{(:)}}0"} : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[MAT_MUL]], %[[ARG_2]]) {device = "/device:GPU{{(:)}}0"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @product_on_gpu_stays(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %v: tensor<2xf32>) -> tensor<2x2xf32> {
  %product = "tf.MatMul"(%x, %w) {device = "/device:GPU:0"} : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %biased = "tf.BiasAdd"(%product, %v) {device = "/device:GPU:0"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %biased : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @groups_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x1x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x4x6x2xf32>, tensor<3x3x1x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[CONV2D]], %[[ARG_2]]) : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @groups_stay(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x1x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x1x2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.BiasAdd"(%conv, %v) : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @two_devices_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[CONV2D]], %[[ARG_2]]) {device = "/device:GPU{{(:)}}0"} : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[BIAS_ADD]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @two_devices_stay(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.BiasAdd"(%conv, %v) {device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @relu_on_gpu(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[FUSED_CONV2D:[-a-zA-Z0-9_.]+]] = "tf._FusedConv2D"(%[[ARG_0]], %[[ARG_1]], %[[ARG_2]]) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd", "Relu"], num_args = 1 : i64, operandSegmentSizes = array<i32{{(:)}} 1, 1, 1, 0>, padding = "SAME", strides = [1, 1, 1, 1]}> {TArgs = [f32], device = "/device:GPU{{(:)}}0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[FUSED_CONV2D]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @relu_on_gpu(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1], device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %b = "tf.BiasAdd"(%conv, %v) {device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Relu"(%b) {device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}

// CHECK-LABEL: func.func @elu_on_gpu_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x6x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x3x2x2xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
// CHECK-NEXT: %[[CONV2D:[-a-zA-Z0-9_.]+]] = "tf.Conv2D"(%[[ARG_0]], %[[ARG_1]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> {device = "/device:GPU{{(:)}}0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[BIAS_ADD:[-a-zA-Z0-9_.]+]] = "tf.BiasAdd"(%[[CONV2D]], %[[ARG_2]]) {device = "/device:GPU{{(:)}}0"} : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: %[[ELU:[-a-zA-Z0-9_.]+]] = "tf.Elu"(%[[BIAS_ADD]]) {device = "/device:GPU{{(:)}}0"} : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
// CHECK-NEXT: return %[[ELU]] : tensor<1x4x6x2xf32>
// CHECK-NEXT: }
func.func @elu_on_gpu_stays(%image: tensor<1x4x6x2xf32>, %filter: tensor<3x3x2x2xf32>, %v: tensor<2xf32>) -> tensor<1x4x6x2xf32> {
  %conv = "tf.Conv2D"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1], device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  %b = "tf.BiasAdd"(%conv, %v) {device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>, tensor<2xf32>) -> tensor<1x4x6x2xf32>
  %y = "tf.Elu"(%b) {device = "/device:GPU:0"} : (tensor<1x4x6x2xf32>) -> tensor<1x4x6x2xf32>
  return %y : tensor<1x4x6x2xf32>
}
