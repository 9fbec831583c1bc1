// RUN: tfx-opt %s -tfl-push-transpose-through-ewise --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @constant_first(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x1xf32>) -> tensor<1x2x3xi1> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[\[)}}1.000000e+00]], {{(\[\[)}}2.000000e+00]]]> : tensor<2x1x1xf32>
// CHECK-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = tfl.less(%[[CONSTANT_1]], %[[ARG_0]]) : (tensor<2x1x1xf32>, tensor<2x3x1xf32>) -> tensor<2x3x1xi1>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[LESS]], %[[CONSTANT]]) : (tensor<2x3x1xi1>, tensor<3xi32>) -> tensor<1x2x3xi1>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<1x2x3xi1>
// CHECK-NEXT: }
func.func @constant_first(%x: tensor<2x3x1xf32>) -> tensor<1x2x3xi1> {
  %order = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %c = arith.constant dense<[[[1.0], [2.0]]]> : tensor<1x2x1xf32>
  %t = "tfl.transpose"(%x, %order) : (tensor<2x3x1xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  %y = "tfl.less"(%c, %t) : (tensor<1x2x1xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xi1>
  return %y : tensor<1x2x3xi1>
}

// CHECK-LABEL: func.func @both_transposed(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1x3xf32>) -> tensor<3x?xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_0]], %[[ARG_1]]) <{fused_activation_function = "RELU"}> : (tensor<?x3xf32>, tensor<1x3xf32>) -> tensor<?x3xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[SUB]], %[[CONSTANT]]) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<3x?xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<3x?xf32>
// CHECK-NEXT: }
func.func @both_transposed(%x: tensor<?x3xf32>, %y: tensor<1x3xf32>) -> tensor<3x?xf32> {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %a = "tfl.transpose"(%x, %order) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<3x?xf32>
  %b = "tfl.transpose"(%y, %order) : (tensor<1x3xf32>, tensor<2xi32>) -> tensor<3x1xf32>
  %z = "tfl.sub"(%a, %b) {fused_activation_function = "RELU"} : (tensor<3x?xf32>, tensor<3x1xf32>) -> tensor<3x?xf32>
  return %z : tensor<3x?xf32>
}

// CHECK-LABEL: func.func @other_orders(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
// CHECK-NEXT: %[[TRANSPOSE_1:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub %[[TRANSPOSE]], %[[TRANSPOSE_1]] {fused_activation_function = "NONE"} : tensor<2x2x2xf32>
// CHECK-NEXT: return %[[SUB]] : tensor<2x2x2xf32>
// CHECK-NEXT: }
func.func @other_orders(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %first = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
  %second = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %a = "tfl.transpose"(%x, %first) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %b = "tfl.transpose"(%x, %second) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %z = "tfl.sub"(%a, %b) {fused_activation_function = "NONE"} : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %z : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @still_needed(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[TRANSPOSE]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE"}> : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]], %[[MUL]] : tensor<3x2xf32>, tensor<3x2xf32>
// CHECK-NEXT: }
func.func @still_needed(%x: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %c = arith.constant dense<2.0> : tensor<f32>
  %t = "tfl.transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %y = "tfl.mul"(%t, %c) {fused_activation_function = "NONE"} : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x2xf32>
  return %t, %y : tensor<3x2xf32>, tensor<3x2xf32>
}
