// RUN: tfx-opt %s -optimize-int-graph --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK: %[[TERM:.*]] = chlo.broadcast_subtract %arg2, %arg3
// CHECK-NEXT: chlo.broadcast_subtract %0, %[[TERM]]
func.func @main(%x: tensor<3x4xi8>, %w: tensor<4x2xi8>, %offset: tensor<2xi32>, %bias: tensor<2xi32>) -> tensor<3x2xi32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x4xi8>, tensor<4x2xi8>) -> tensor<3x2xi32>
  %1 = chlo.broadcast_subtract %0, %offset : (tensor<3x2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %2 = chlo.broadcast_add %1, %bias : (tensor<3x2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  return %2 : tensor<3x2xi32>
}

// The two vectors lie along different axes.
// CHECK-LABEL: func @across
// CHECK: chlo.broadcast_add %0, %arg1
// CHECK-NEXT: chlo.broadcast_add %1, %arg2
func.func @across(%x: tensor<2x2xi32>, %rows: tensor<2xi32>, %columns: tensor<2xi32>) -> tensor<2x2xi32> {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = chlo.broadcast_add %0, %rows {broadcast_dimensions = array<i64: 0>} : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %2 = chlo.broadcast_add %1, %columns : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  return %2 : tensor<2x2xi32>
}
