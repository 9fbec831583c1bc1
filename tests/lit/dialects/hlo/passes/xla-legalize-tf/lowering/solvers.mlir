// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @matrix_solve(
// CHECK: stablehlo.while
func.func @matrix_solve(%arg0: tensor<2x3x3xf32>, %arg1: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %0 = "tf.MatrixSolve"(%arg0, %arg1) <{adjoint = true}> : (tensor<2x3x3xf32>, tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}

// CHECK-LABEL: func @matrix_inverse(
// CHECK: stablehlo.while
func.func @matrix_inverse(%arg0: tensor<2x3x3xf32>) -> tensor<2x3x3xf32> {
  %0 = "tf.MatrixInverse"(%arg0) : (tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  return %0 : tensor<2x3x3xf32>
}

// CHECK-LABEL: func @matrix_determinant(
// CHECK: stablehlo.while
func.func @matrix_determinant(%arg0: tensor<2x3x3xf32>) -> tensor<2xf32> {
  %0 = "tf.MatrixDeterminant"(%arg0) : (tensor<2x3x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @cholesky(
// CHECK: stablehlo.cholesky
func.func @cholesky() -> tensor<2x2xf32> {
  %c0 = "tf.Const"() {value = dense<[[4.0, 9.0], [2.0, 5.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.Cholesky"(%c0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
