// RUN: tfx-opt %s -tf-einsum --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @sum_and_transpose(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> tensor<4x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tf.Sum"(%[[ARG_0]], %[[CONSTANT_1]]) <{keep_dims = false}> : (tensor<2x3x4xf32>, tensor<1xi32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[SUM]], %[[CONSTANT]]) : (tensor<2x4xf32>, tensor<2xi32>) -> tensor<4x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<4x2xf32>
// CHECK-NEXT: }
func.func @sum_and_transpose(%x: tensor<2x3x4xf32>) -> tensor<4x2xf32> {
  %result = "tf.Einsum"(%x) {equation = "abc->ca"} : (tensor<2x3x4xf32>) -> tensor<4x2xf32>
  return %result : tensor<4x2xf32>
}

// CHECK-LABEL: func.func @keeps_its_device(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4x3xf32>) -> tensor<2x4xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tf.Transpose"(%[[ARG_1]], %[[CONSTANT]]) {device = "/device:CPU{{(:)}}0"} : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<3x4xf32>
// CHECK-NEXT: %[[BATCH_MAT_MUL_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchMatMulV2"(%[[ARG_0]], %[[TRANSPOSE]]) <{adj_x = false, adj_y = false}> {device = "/device:CPU{{(:)}}0"} : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: return %[[BATCH_MAT_MUL_V2]] : tensor<2x4xf32>
// CHECK-NEXT: }
func.func @keeps_its_device(%x: tensor<2x3xf32>, %y: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %result = "tf.Einsum"(%x, %y) {equation = "ab,cb->ac", device = "/device:CPU:0"} : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<2x4xf32>
  return %result : tensor<2x4xf32>
}

// The left operand needs a reshape, although its rank is already that of a batch of matrices.
// CHECK-LABEL: func.func @two_inner_labels(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3x4x5xf32>) -> tensor<2x5xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 5]> : tensor<2xi64>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 12, 5]> : tensor<3xi64>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 1, 12]> : tensor<3xi64>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[ARG_0]], %[[CONSTANT_2]]) : (tensor<2x3x4xf32>, tensor<3xi64>) -> tensor<2x1x12xf32>
// CHECK-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[ARG_1]], %[[CONSTANT_1]]) : (tensor<2x3x4x5xf32>, tensor<3xi64>) -> tensor<2x12x5xf32>
// CHECK-NEXT: %[[BATCH_MAT_MUL_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchMatMulV2"(%[[RESHAPE]], %[[RESHAPE_1]]) <{adj_x = false, adj_y = false}> : (tensor<2x1x12xf32>, tensor<2x12x5xf32>) -> tensor<2x1x5xf32>
// CHECK-NEXT: %[[RESHAPE_2:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[BATCH_MAT_MUL_V2]], %[[CONSTANT]]) : (tensor<2x1x5xf32>, tensor<2xi64>) -> tensor<2x5xf32>
// CHECK-NEXT: return %[[RESHAPE_2]] : tensor<2x5xf32>
// CHECK-NEXT: }
func.func @two_inner_labels(%x: tensor<2x3x4xf32>, %y: tensor<2x3x4x5xf32>) -> tensor<2x5xf32> {
  %result = "tf.Einsum"(%x, %y) {equation = "bij,bijk->bk"} : (tensor<2x3x4xf32>, tensor<2x3x4x5xf32>) -> tensor<2x5xf32>
  return %result : tensor<2x5xf32>
}

// The size of the batch comes from the product, since the left operand is broadcast.
// CHECK-LABEL: func.func @broadcast_batch(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x?x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<?x3x2x2xf32>) -> tensor<?x?x2x2xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 3]> : tensor<2xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<0> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-1, 3, 4]> : tensor<3xi64>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[ARG_1]], %[[CONSTANT_3]]) : (tensor<?x3x2x2xf32>, tensor<3xi64>) -> tensor<?x3x4xf32>
// CHECK-NEXT: %[[BATCH_MAT_MUL_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchMatMulV2"(%[[ARG_0]], %[[RESHAPE]]) <{adj_x = false, adj_y = false}> : (tensor<1x?x3xf32>, tensor<?x3x4xf32>) -> tensor<?x?x4xf32>
// CHECK-NEXT: %[[SHAPE:[-a-zA-Z0-9_.]+]] = "tf.Shape"(%[[BATCH_MAT_MUL_V2]]) : (tensor<?x?x4xf32>) -> tensor<3xi32>
// CHECK-NEXT: %[[SHAPE_1:[-a-zA-Z0-9_.]+]] = "tf.Shape"(%[[ARG_0]]) : (tensor<1x?x3xf32>) -> tensor<3xi32>
// CHECK-NEXT: %[[SHAPE_2:[-a-zA-Z0-9_.]+]] = "tf.Shape"(%[[ARG_1]]) : (tensor<?x3x2x2xf32>) -> tensor<4xi32>
// CHECK-NEXT: %[[GATHER:[-a-zA-Z0-9_.]+]] = "tf.Gather"(%[[SHAPE]], %[[CONSTANT_2]]) <{validate_indices = true}> : (tensor<3xi32>, tensor<1xi32>) -> tensor<1xi32>
// CHECK-NEXT: %[[GATHER_1:[-a-zA-Z0-9_.]+]] = "tf.Gather"(%[[SHAPE_1]], %[[CONSTANT_1]]) <{validate_indices = true}> : (tensor<3xi32>, tensor<1xi32>) -> tensor<1xi32>
// CHECK-NEXT: %[[GATHER_2:[-a-zA-Z0-9_.]+]] = "tf.Gather"(%[[SHAPE_2]], %[[CONSTANT]]) <{validate_indices = true}> : (tensor<4xi32>, tensor<2xi32>) -> tensor<2xi32>
// CHECK-NEXT: %[[CONCAT:[-a-zA-Z0-9_.]+]] = "tf.Concat"(%[[CONST]], %[[GATHER]], %[[GATHER_1]], %[[GATHER_2]]) : (tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<2xi32>) -> tensor<4xi32>
// CHECK-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[BATCH_MAT_MUL_V2]], %[[CONCAT]]) : (tensor<?x?x4xf32>, tensor<4xi32>) -> tensor<?x?x2x2xf32>
// CHECK-NEXT: return %[[RESHAPE_1]] : tensor<?x?x2x2xf32>
// CHECK-NEXT: }
func.func @broadcast_batch(%x: tensor<1x?x3xf32>, %y: tensor<?x3x2x2xf32>) -> tensor<?x?x2x2xf32> {
  %result = "tf.Einsum"(%x, %y) {equation = "...ij,...jkl->...ikl"} : (tensor<1x?x3xf32>, tensor<?x3x2x2xf32>) -> tensor<?x?x2x2xf32>
  return %result : tensor<?x?x2x2xf32>
}

// CHECK-LABEL: func.func @diagonal_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3x3xf32>) -> tensor<3xf32> {
// CHECK-NEXT: %[[EINSUM:[-a-zA-Z0-9_.]+]] = "tf.Einsum"(%[[ARG_0]]) <{equation = "ii->i"}> : (tensor<3x3xf32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[EINSUM]] : tensor<3xf32>
// CHECK-NEXT: }
func.func @diagonal_stays(%x: tensor<3x3xf32>) -> tensor<3xf32> {
  %result = "tf.Einsum"(%x) {equation = "ii->i"} : (tensor<3x3xf32>) -> tensor<3xf32>
  return %result : tensor<3xf32>
}
