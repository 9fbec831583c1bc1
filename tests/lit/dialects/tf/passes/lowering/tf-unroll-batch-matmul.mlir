// RUN: tfx-opt %s -tf-unroll-batch-matmul --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @broadcast(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x1x2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3x4xf32>) -> tensor<2x2x2x4xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 2, 2, 4]> : tensor<4xi64>}> : () -> tensor<4xi64>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[3, 4]> : tensor<2xi64>}> : () -> tensor<2xi64>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi64>}> : () -> tensor<2xi64>
// CHECK-NEXT: %[[CONST_3:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
// CHECK-NEXT: %[[CONST_4:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<[2, 2, 3]> : tensor<3xi64>}> : () -> tensor<3xi64>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[ARG_0]], %[[CONST_4]]) : (tensor<2x1x2x3xf32>, tensor<3xi64>) -> tensor<2x2x3xf32>
// CHECK-NEXT: %[[SPLIT:[-a-zA-Z0-9_.]+]]:2 = "tf.Split"(%[[CONST_3]], %[[RESHAPE]]) : (tensor<i32>, tensor<2x2x3xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
// CHECK-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[SPLIT]]#0, %[[CONST_2]]) : (tensor<1x2x3xf32>, tensor<2xi64>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[RESHAPE_2:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[SPLIT]]#1, %[[CONST_2]]) : (tensor<1x2x3xf32>, tensor<2xi64>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[SPLIT_1:[-a-zA-Z0-9_.]+]]:2 = "tf.Split"(%[[CONST_3]], %[[ARG_1]]) : (tensor<i32>, tensor<2x3x4xf32>) -> (tensor<1x3x4xf32>, tensor<1x3x4xf32>)
// CHECK-NEXT: %[[RESHAPE_3:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[SPLIT_1]]#0, %[[CONST_1]]) : (tensor<1x3x4xf32>, tensor<2xi64>) -> tensor<3x4xf32>
// CHECK-NEXT: %[[RESHAPE_4:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[SPLIT_1]]#1, %[[CONST_1]]) : (tensor<1x3x4xf32>, tensor<2xi64>) -> tensor<3x4xf32>
// CHECK-NEXT: %[[MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[RESHAPE_1]], %[[RESHAPE_3]]) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[MAT_MUL_1:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[RESHAPE_1]], %[[RESHAPE_4]]) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[MAT_MUL_2:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[RESHAPE_2]], %[[RESHAPE_3]]) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[MAT_MUL_3:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[RESHAPE_2]], %[[RESHAPE_4]]) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[PACK:[-a-zA-Z0-9_.]+]] = "tf.Pack"(%[[MAT_MUL]], %[[MAT_MUL_1]], %[[MAT_MUL_2]], %[[MAT_MUL_3]]) <{axis = 0 : i64}> : (tensor<2x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<4x2x4xf32>
// CHECK-NEXT: %[[RESHAPE_5:[-a-zA-Z0-9_.]+]] = "tf.Reshape"(%[[PACK]], %[[CONST]]) : (tensor<4x2x4xf32>, tensor<4xi64>) -> tensor<2x2x2x4xf32>
// CHECK-NEXT: return %[[RESHAPE_5]] : tensor<2x2x2x4xf32>
// CHECK-NEXT: }
func.func @broadcast(%x: tensor<2x1x2x3xf32>, %y: tensor<2x3x4xf32>) -> tensor<2x2x2x4xf32> {
  %result = "tf.BatchMatMulV2"(%x, %y) : (tensor<2x1x2x3xf32>, tensor<2x3x4xf32>) -> tensor<2x2x2x4xf32>
  return %result : tensor<2x2x2x4xf32>
}

// CHECK-LABEL: func.func @adjoint_conjugates(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xcomplex<f32>>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>> {
// CHECK-NEXT: %[[CONJ:[-a-zA-Z0-9_.]+]] = "tf.Conj"(%[[ARG_1]]) : (tensor<4x3xcomplex<f32>>) -> tensor<4x3xcomplex<f32>>
// CHECK-NEXT: %[[MAT_MUL:[-a-zA-Z0-9_.]+]] = "tf.MatMul"(%[[ARG_0]], %[[CONJ]]) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = true}> : (tensor<2x3xcomplex<f32>>, tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>>
// CHECK-NEXT: return %[[MAT_MUL]] : tensor<2x4xcomplex<f32>>
// CHECK-NEXT: }
func.func @adjoint_conjugates(%x: tensor<2x3xcomplex<f32>>, %y: tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>> {
  %result = "tf.BatchMatMulV2"(%x, %y) {adj_y = true} : (tensor<2x3xcomplex<f32>>, tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>>
  return %result : tensor<2x4xcomplex<f32>>
}

// CHECK-LABEL: func.func @unknown_batch_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3x4xf32>) -> tensor<?x2x4xf32> {
// CHECK-NEXT: %[[BATCH_MAT_MUL_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchMatMulV2"(%[[ARG_0]], %[[ARG_1]]) : (tensor<?x2x3xf32>, tensor<3x4xf32>) -> tensor<?x2x4xf32>
// CHECK-NEXT: return %[[BATCH_MAT_MUL_V2]] : tensor<?x2x4xf32>
// CHECK-NEXT: }
func.func @unknown_batch_stays(%x: tensor<?x2x3xf32>, %y: tensor<3x4xf32>) -> tensor<?x2x4xf32> {
  %result = "tf.BatchMatMulV2"(%x, %y) : (tensor<?x2x3xf32>, tensor<3x4xf32>) -> tensor<?x2x4xf32>
  return %result : tensor<?x2x4xf32>
}
