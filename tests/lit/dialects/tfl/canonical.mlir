// RUN: tfx-opt %s -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @reshapes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<6> : tensor<1xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<6xf32>
// CHECK-NEXT: }
func.func @reshapes(%x: tensor<2x3xf32>) -> tensor<6xf32> {
  %wide = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %flat = arith.constant dense<6> : tensor<1xi32>
  %a = "tfl.broadcast_to"(%x, %wide) : (tensor<2x3xf32>, tensor<3xi64>) -> tensor<1x2x3xf32>
  %b = "tfl.pack"(%a) {axis = 1 : i32, values_count = 1 : i32} : (tensor<1x2x3xf32>) -> tensor<1x1x2x3xf32>
  %c = "tfl.reshape"(%b, %flat) : (tensor<1x1x2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
  return %c : tensor<6xf32>
}

// CHECK-LABEL: func.func @repacking(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[UNPACK:[-a-zA-Z0-9_.]+]]:2 = "tfl.unpack"(%[[ARG_0]]) <{axis = 1 : i32, num = 2 : i32}> : (tensor<2x2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
// CHECK-NEXT: %[[PACK:[-a-zA-Z0-9_.]+]] = "tfl.pack"(%[[UNPACK]]#0, %[[UNPACK]]#1) <{axis = 0 : i32, values_count = 2 : i32}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[PACK_1:[-a-zA-Z0-9_.]+]] = "tfl.pack"(%[[UNPACK]]#1, %[[UNPACK]]#0) <{axis = 1 : i32, values_count = 2 : i32}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[ARG_0]], %[[PACK]], %[[PACK_1]] : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @repacking(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) {
  %a, %b = "tfl.unpack"(%x) {axis = 1 : i32, num = 2 : i32} : (tensor<2x2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  %same = "tfl.pack"(%a, %b) {axis = -1 : i32, values_count = 2 : i32} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %turned = "tfl.pack"(%a, %b) {axis = 0 : i32, values_count = 2 : i32} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %swapped = "tfl.pack"(%b, %a) {axis = 1 : i32, values_count = 2 : i32} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %same, %turned, %swapped : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @empty_pieces(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x0xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<4x0xf32>) {
// CHECK-NEXT: %[[CONCATENATION:[-a-zA-Z0-9_.]+]] = "tfl.concatenation"(%[[ARG_0]]) <{axis = 1 : i32, fused_activation_function = "RELU"}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[CONCATENATION_1:[-a-zA-Z0-9_.]+]] = "tfl.concatenation"(%[[ARG_1]], %[[ARG_1]]) <{axis = 0 : i32, fused_activation_function = "NONE"}> : (tensor<2x0xf32>, tensor<2x0xf32>) -> tensor<4x0xf32>
// CHECK-NEXT: return %[[ARG_0]], %[[CONCATENATION]], %[[CONCATENATION_1]] : tensor<2x3xf32>, tensor<2x3xf32>, tensor<4x0xf32>
// CHECK-NEXT: }
func.func @empty_pieces(%x: tensor<2x3xf32>, %empty: tensor<2x0xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<4x0xf32>) {
  %alone = "tfl.concatenation"(%empty, %x) {fused_activation_function = "NONE", axis = -1 : i32} : (tensor<2x0xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %clamped = "tfl.concatenation"(%x, %empty) {fused_activation_function = "RELU", axis = 1 : i32} : (tensor<2x3xf32>, tensor<2x0xf32>) -> tensor<2x3xf32>
  %taller = "tfl.concatenation"(%empty, %empty) {fused_activation_function = "NONE", axis = 0 : i32} : (tensor<2x0xf32>, tensor<2x0xf32>) -> tensor<4x0xf32>
  return %alone, %clamped, %taller : tensor<2x3xf32>, tensor<2x3xf32>, tensor<4x0xf32>
}

// CHECK-LABEL: func.func @zero_bias(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<1x2xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[ARG_1]], %[[NO_VALUE]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<1x3xf32>, tensor<2x3xf32>, none) -> tensor<1x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<1x2xf32>
// CHECK-NEXT: }
func.func @zero_bias(%x: tensor<1x3xf32>, %weights: tensor<2x3xf32>) -> tensor<1x2xf32> {
  %bias = "tfl.pseudo_const"() {value = dense<0.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %weights, %bias) {fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<1x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: func.func @indices_narrow_together(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<1xi32>
// CHECK-NEXT: %[[SLICE:[-a-zA-Z0-9_.]+]] = "tfl.slice"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
// CHECK-NEXT: return %[[SLICE]] : tensor<2xf32>
// CHECK-NEXT: }
func.func @indices_narrow_together(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %one = arith.constant dense<1> : tensor<1xi64>
  %size = "tfl.shape"(%y) : (tensor<2xf32>) -> tensor<1xi64>
  %a = "tfl.slice"(%x, %one, %size) : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<2xf32>
  return %a : tensor<2xf32>
}

// CHECK-LABEL: func.func @unknown_index_stays_wide(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1xi64>) -> tensor<1xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi64>
// CHECK-NEXT: %[[SLICE:[-a-zA-Z0-9_.]+]] = "tfl.slice"(%[[ARG_0]], %[[ARG_1]], %[[CONSTANT]]) : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<1xf32>
// CHECK-NEXT: return %[[SLICE]] : tensor<1xf32>
// CHECK-NEXT: }
func.func @unknown_index_stays_wide(%x: tensor<4xf32>, %start: tensor<1xi64>) -> tensor<1xf32> {
  %one = arith.constant dense<1> : tensor<1xi64>
  %a = "tfl.slice"(%x, %start, %one) : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<1xf32>
  return %a : tensor<1xf32>
}

// TFLite's kernel would get the first wrong.
// CHECK-LABEL: func.func @adjoint_of_a_batch(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<1x3x5xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2x3x5xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<2x4x3xf32>
// CHECK-NEXT: %[[BATCH_MATMUL:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[TRANSPOSE]], %[[ARG_1]]) <{adj_x = false}> : (tensor<2x4x3xf32>, tensor<1x3x5xf32>) -> tensor<2x4x5xf32>
// CHECK-NEXT: %[[BATCH_MATMUL_1:[-a-zA-Z0-9_.]+]] = "tfl.batch_matmul"(%[[ARG_0]], %[[ARG_2]]) <{adj_x = true}> : (tensor<2x3x4xf32>, tensor<2x3x5xf32>) -> tensor<2x4x5xf32>
// CHECK-NEXT: return %[[BATCH_MATMUL]], %[[BATCH_MATMUL_1]] : tensor<2x4x5xf32>, tensor<2x4x5xf32>
// CHECK-NEXT: }
func.func @adjoint_of_a_batch(%x: tensor<2x3x4xf32>, %shared: tensor<1x3x5xf32>, %each: tensor<2x3x5xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>) {
  %a = "tfl.batch_matmul"(%x, %shared) {adj_x = true} : (tensor<2x3x4xf32>, tensor<1x3x5xf32>) -> tensor<2x4x5xf32>
  %b = "tfl.batch_matmul"(%x, %each) {adj_x = true} : (tensor<2x3x4xf32>, tensor<2x3x5xf32>) -> tensor<2x4x5xf32>
  return %a, %b : tensor<2x4x5xf32>, tensor<2x4x5xf32>
}
