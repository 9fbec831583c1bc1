// RUN: tfx-opt %s -tfl-optimize-broadcast-like --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-optimize-broadcast-like=unsafe-fuse-dynamic-shaped-broadcast | FileCheck %s --check-prefix=UNSAFE

// CHECK-LABEL: func.func @filled_like_the_other(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x?xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<?x?xf32> {
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_1]], %[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<?x?xf32>) -> tensor<?x?xf32>
// CHECK-NEXT: return %[[SUB]] : tensor<?x?xf32>
// CHECK-NEXT: }
// UNSAFE-LABEL: func.func @filled_like_the_other(
// UNSAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x?xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<?x?xf32> {
// UNSAFE-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_1]], %[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<?x?xf32>) -> tensor<?x?xf32>
// UNSAFE-NEXT: return %[[SUB]] : tensor<?x?xf32>
// UNSAFE-NEXT: }
func.func @filled_like_the_other(%x: tensor<?x?xf32>, %value: tensor<f32>) -> tensor<?x?xf32> {
  %shape = "tfl.shape"(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %filled = "tfl.fill"(%shape, %value) : (tensor<2xi32>, tensor<f32>) -> tensor<?x?xf32>
  %y = "tfl.sub"(%filled, %x) {fused_activation_function = "NONE"} : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @filled_like_a_third(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<?xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<?xf32> {
// CHECK-NEXT: %[[SHAPE:[-a-zA-Z0-9_.]+]] = "tfl.shape"(%[[ARG_1]]) : (tensor<?xf32>) -> tensor<1xi32>
// CHECK-NEXT: %[[FILL:[-a-zA-Z0-9_.]+]] = "tfl.fill"(%[[SHAPE]], %[[ARG_2]]) : (tensor<1xi32>, tensor<f32>) -> tensor<?xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub %[[FILL]], %[[ARG_0]] {fused_activation_function = "NONE"} : tensor<?xf32>
// CHECK-NEXT: return %[[SUB]] : tensor<?xf32>
// CHECK-NEXT: }
// UNSAFE-LABEL: func.func @filled_like_a_third(
// UNSAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<?xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<?xf32> {
// UNSAFE-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[ARG_2]], %[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<?xf32>) -> tensor<?xf32>
// UNSAFE-NEXT: return %[[SUB]] : tensor<?xf32>
// UNSAFE-NEXT: }
func.func @filled_like_a_third(%x: tensor<?xf32>, %z: tensor<?xf32>, %value: tensor<f32>) -> tensor<?xf32> {
  %shape = "tfl.shape"(%z) : (tensor<?xf32>) -> tensor<1xi32>
  %filled = "tfl.fill"(%shape, %value) : (tensor<1xi32>, tensor<f32>) -> tensor<?xf32>
  %y = "tfl.sub"(%filled, %x) {fused_activation_function = "NONE"} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @select_of_a_splat(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xi1>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xi1>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-9.000000e+00> : tensor<2x3xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<-9.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_0]], %[[ARG_2]], %[[CONSTANT_1]]) : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[SELECT:[-a-zA-Z0-9_.]+]] = "tfl.select"(%[[ARG_1]], %[[ARG_2]], %[[CONSTANT]]) : (tensor<2xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[SELECT_V2]], %[[SELECT]] : tensor<2x3xf32>, tensor<2x3xf32>
// CHECK-NEXT: }
// UNSAFE-LABEL: func.func @select_of_a_splat(
// UNSAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xi1>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xi1>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
// UNSAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<-9.000000e+00> : tensor<2x3xf32>
// UNSAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<-9.000000e+00> : tensor<f32>
// UNSAFE-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tfl.select_v2"(%[[ARG_0]], %[[ARG_2]], %[[CONSTANT_1]]) : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
// UNSAFE-NEXT: %[[SELECT:[-a-zA-Z0-9_.]+]] = "tfl.select"(%[[ARG_1]], %[[ARG_2]], %[[CONSTANT]]) : (tensor<2xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
// UNSAFE-NEXT: return %[[SELECT_V2]], %[[SELECT]] : tensor<2x3xf32>, tensor<2x3xf32>
// UNSAFE-NEXT: }
func.func @select_of_a_splat(%mask: tensor<2x3xi1>, %rows: tensor<2xi1>, %x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %low = arith.constant dense<-9.0> : tensor<2x3xf32>
  %each = "tfl.select"(%mask, %x, %low) : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %by_row = "tfl.select"(%rows, %x, %low) : (tensor<2xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %each, %by_row : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: func.func @afterwards(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<4x3xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[4, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[GREATER:[-a-zA-Z0-9_.]+]] = tfl.greater(%[[ARG_0]], %[[ARG_1]]) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tfl.cast"(%[[GREATER]]) : (tensor<3xi1>) -> tensor<3xf32>
// CHECK-NEXT: %[[BROADCAST_TO:[-a-zA-Z0-9_.]+]] = "tfl.broadcast_to"(%[[CAST]], %[[CONSTANT]]) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
// CHECK-NEXT: return %[[BROADCAST_TO]] : tensor<4x3xf32>
// CHECK-NEXT: }
// UNSAFE-LABEL: func.func @afterwards(
// UNSAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<4x3xf32> {
// UNSAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[4, 3]> : tensor<2xi32>
// UNSAFE-NEXT: %[[GREATER:[-a-zA-Z0-9_.]+]] = tfl.greater(%[[ARG_0]], %[[ARG_1]]) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
// UNSAFE-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tfl.cast"(%[[GREATER]]) : (tensor<3xi1>) -> tensor<3xf32>
// UNSAFE-NEXT: %[[BROADCAST_TO:[-a-zA-Z0-9_.]+]] = "tfl.broadcast_to"(%[[CAST]], %[[CONSTANT]]) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
// UNSAFE-NEXT: return %[[BROADCAST_TO]] : tensor<4x3xf32>
// UNSAFE-NEXT: }
func.func @afterwards(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<4x3xf32> {
  %shape = arith.constant dense<[4, 3]> : tensor<2xi32>
  %wide = "tfl.broadcast_to"(%x, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %z = "tfl.greater"(%wide, %y) : (tensor<4x3xf32>, tensor<3xf32>) -> tensor<4x3xi1>
  %n = "tfl.cast"(%z) : (tensor<4x3xi1>) -> tensor<4x3xf32>
  return %n : tensor<4x3xf32>
}

// CHECK-LABEL: func.func @rank_too_high_for_the_kernel(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x2x2x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<2x2x2x2x2xi1> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<5xi32>
// CHECK-NEXT: %[[FILL:[-a-zA-Z0-9_.]+]] = "tfl.fill"(%[[CONSTANT]], %[[ARG_1]]) : (tensor<5xi32>, tensor<f32>) -> tensor<2x2x2x2x2xf32>
// CHECK-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = tfl.less(%[[ARG_0]], %[[FILL]]) : (tensor<2x2x2x2x2xf32>, tensor<2x2x2x2x2xf32>) -> tensor<2x2x2x2x2xi1>
// CHECK-NEXT: return %[[LESS]] : tensor<2x2x2x2x2xi1>
// CHECK-NEXT: }
// UNSAFE-LABEL: func.func @rank_too_high_for_the_kernel(
// UNSAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x2x2x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<2x2x2x2x2xi1> {
// UNSAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<5xi32>
// UNSAFE-NEXT: %[[FILL:[-a-zA-Z0-9_.]+]] = "tfl.fill"(%[[CONSTANT]], %[[ARG_1]]) : (tensor<5xi32>, tensor<f32>) -> tensor<2x2x2x2x2xf32>
// UNSAFE-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = tfl.less(%[[ARG_0]], %[[FILL]]) : (tensor<2x2x2x2x2xf32>, tensor<2x2x2x2x2xf32>) -> tensor<2x2x2x2x2xi1>
// UNSAFE-NEXT: return %[[LESS]] : tensor<2x2x2x2x2xi1>
// UNSAFE-NEXT: }
func.func @rank_too_high_for_the_kernel(%x: tensor<2x2x2x2x2xf32>, %value: tensor<f32>) -> tensor<2x2x2x2x2xi1> {
  %shape = arith.constant dense<2> : tensor<5xi32>
  %filled = "tfl.fill"(%shape, %value) : (tensor<5xi32>, tensor<f32>) -> tensor<2x2x2x2x2xf32>
  %y = "tfl.less"(%x, %filled) : (tensor<2x2x2x2x2xf32>, tensor<2x2x2x2x2xf32>) -> tensor<2x2x2x2x2xi1>
  return %y : tensor<2x2x2x2x2xi1>
}
