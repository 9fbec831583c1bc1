// RUN: tfx-opt %s -tf-batch-matmul-to-tf-einsum --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @both_transposed(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x3x2xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4x3xf32>) -> tensor<?x2x4xf32> {
// CHECK-NEXT: %[[EINSUM:[-a-zA-Z0-9_.]+]] = "tf.Einsum"(%[[ARG_0]], %[[ARG_1]]) <{equation = "...km,...nk->...mn"}> : (tensor<?x3x2xf32>, tensor<4x3xf32>) -> tensor<?x2x4xf32>
// CHECK-NEXT: return %[[EINSUM]] : tensor<?x2x4xf32>
// CHECK-NEXT: }
func.func @both_transposed(%x: tensor<?x3x2xf32>, %y: tensor<4x3xf32>) -> tensor<?x2x4xf32> {
  %result = "tf.BatchMatMulV2"(%x, %y) {adj_x = true, adj_y = true} : (tensor<?x3x2xf32>, tensor<4x3xf32>) -> tensor<?x2x4xf32>
  return %result : tensor<?x2x4xf32>
}

// CHECK-LABEL: func.func @adjoint_conjugates(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3x2xcomplex<f32>>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xcomplex<f32>>) -> tensor<2x2x4xcomplex<f32>> {
// CHECK-NEXT: %[[CONJ:[-a-zA-Z0-9_.]+]] = "tf.Conj"(%[[ARG_0]]) : (tensor<2x3x2xcomplex<f32>>) -> tensor<2x3x2xcomplex<f32>>
// CHECK-NEXT: %[[EINSUM:[-a-zA-Z0-9_.]+]] = "tf.Einsum"(%[[CONJ]], %[[ARG_1]]) <{equation = "...km,...kn->...mn"}> : (tensor<2x3x2xcomplex<f32>>, tensor<2x3x4xcomplex<f32>>) -> tensor<2x2x4xcomplex<f32>>
// CHECK-NEXT: return %[[EINSUM]] : tensor<2x2x4xcomplex<f32>>
// CHECK-NEXT: }
func.func @adjoint_conjugates(%x: tensor<2x3x2xcomplex<f32>>, %y: tensor<2x3x4xcomplex<f32>>) -> tensor<2x2x4xcomplex<f32>> {
  %result = "tf.BatchMatMul"(%x, %y) {adj_x = true} : (tensor<2x3x2xcomplex<f32>>, tensor<2x3x4xcomplex<f32>>) -> tensor<2x2x4xcomplex<f32>>
  return %result : tensor<2x2x4xcomplex<f32>>
}

// CHECK-LABEL: func.func @short_integers_stay(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2x3xi16>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x4xi16>) -> tensor<2x2x4xi16> {
// CHECK-NEXT: %[[BATCH_MAT_MUL_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchMatMulV2"(%[[ARG_0]], %[[ARG_1]]) : (tensor<2x2x3xi16>, tensor<3x4xi16>) -> tensor<2x2x4xi16>
// CHECK-NEXT: return %[[BATCH_MAT_MUL_V2]] : tensor<2x2x4xi16>
// CHECK-NEXT: }
func.func @short_integers_stay(%x: tensor<2x2x3xi16>, %y: tensor<3x4xi16>) -> tensor<2x2x4xi16> {
  %result = "tf.BatchMatMulV2"(%x, %y) : (tensor<2x2x3xi16>, tensor<3x4xi16>) -> tensor<2x2x4xi16>
  return %result : tensor<2x2x4xi16>
}
