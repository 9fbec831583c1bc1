// RUN: tfx-opt %s -canonicalize 2>%t | FileCheck %s
// RUN: grep -c "safe prevents this" %t | grep -x 3
// RUN: tfx-opt %s -canonicalize --safe | FileCheck %s --check-prefix=SAFE

// CHECK-LABEL: func.func @times_zero(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xi32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<0> : tensor<2xi32>
// CHECK-NEXT: return %[[CONSTANT]], %[[CONSTANT_1]] : tensor<2xf32>, tensor<2xi32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @times_zero(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xi32>) {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<2xf32>
// SAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<0> : tensor<2xi32>
// SAFE-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul %[[ARG_0]], %[[CONSTANT]] {fused_activation_function = "NONE"} : tensor<2xf32>
// SAFE-NEXT: return %[[MUL]], %[[CONSTANT_1]] : tensor<2xf32>, tensor<2xi32>
// SAFE-NEXT: }
func.func @times_zero(%x: tensor<2xf32>, %n: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %whole_zero = arith.constant dense<0> : tensor<2xi32>
  %a = "tfl.mul"(%x, %zero) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %b = "tfl.mul"(%n, %whole_zero) {fused_activation_function = "NONE"} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %a, %b : tensor<2xf32>, tensor<2xi32>
}

// CHECK-LABEL: func.func @widest_bounds(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
// CHECK-NEXT: return %[[ARG_0]], %[[ARG_0]] : tensor<2xf32>, tensor<2xf32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @widest_bounds(
// SAFE-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<3.40282347E+38> : tensor<f32>
// SAFE-NEXT: %[[MINIMUM:[-a-zA-Z0-9_.]+]] = "tfl.minimum"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
// SAFE-NEXT: return %[[MINIMUM]], %[[ARG_0]] : tensor<2xf32>, tensor<2xf32>
// SAFE-NEXT: }
func.func @widest_bounds(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %largest = arith.constant dense<3.40282347E+38> : tensor<f32>
  %infinity = arith.constant dense<0x7F800000> : tensor<f32>
  %a = "tfl.minimum"(%x, %largest) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %b = "tfl.minimum"(%x, %infinity) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @negative_powers(
// CHECK-SAME: ) -> tensor<4xi32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[9, -1, 1, 0]> : tensor<4xi32>
// CHECK-NEXT: return %[[CONSTANT]] : tensor<4xi32>
// CHECK-NEXT: }
// SAFE-LABEL: func.func @negative_powers(
// SAFE-SAME: ) -> tensor<4xi32> {
// SAFE-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, -1, 1, 5]> : tensor<4xi32>
// SAFE-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, -3, -2, -1]> : tensor<4xi32>
// SAFE-NEXT: %[[POW:[-a-zA-Z0-9_.]+]] = tfl.pow %[[CONSTANT]], %[[CONSTANT_1]] : tensor<4xi32>
// SAFE-NEXT: return %[[POW]] : tensor<4xi32>
// SAFE-NEXT: }
func.func @negative_powers() -> tensor<4xi32> {
  %bases = arith.constant dense<[3, -1, 1, 5]> : tensor<4xi32>
  %exponents = arith.constant dense<[2, -3, -2, -1]> : tensor<4xi32>
  %powers = "tfl.pow"(%bases, %exponents) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %powers : tensor<4xi32>
}
