// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @matrix_diag_part_v3(
// CHECK: stablehlo.gather
func.func @matrix_diag_part_v3(%arg0: tensor<2x3x4xf32>, %arg1: tensor<f32>) -> tensor<2x3xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixDiagPartV3"(%arg0, %cst, %arg1) <{align = "RIGHT_LEFT"}> : (tensor<2x3x4xf32>, tensor<i32>, tensor<f32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @matrix_band_part(
// CHECK: stablehlo.iota
func.func @matrix_band_part(%arg0: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixBandPart"(%arg0, %cst, %cst_0) : (tensor<2x3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matrix_set_diag(
// CHECK: stablehlo.gather
func.func @matrix_set_diag(%arg0: tensor<2x3x4xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3x4xf32> {
  %0 = "tf.MatrixSetDiag"(%arg0, %arg1) : (tensor<2x3x4xf32>, tensor<2x3xf32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matrix_set_diag_v2(
// CHECK: stablehlo.gather
func.func @matrix_set_diag_v2(%arg0: tensor<2x3x4xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixSetDiagV2"(%arg0, %arg1, %cst) : (tensor<2x3x4xf32>, tensor<2x3xf32>, tensor<i32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matrix_set_diag_v3(
// CHECK: stablehlo.gather
func.func @matrix_set_diag_v3(%arg0: tensor<2x3x4xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixSetDiagV3"(%arg0, %arg1, %cst) <{align = "RIGHT_LEFT"}> : (tensor<2x3x4xf32>, tensor<2x3xf32>, tensor<i32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matrix_diag(
// CHECK: stablehlo.iota
func.func @matrix_diag(%arg0: tensor<3xf32>) -> tensor<3x3xf32> {
  %0 = "tf.MatrixDiag"(%arg0) : (tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @diag(
// CHECK: stablehlo.iota
func.func @diag(%arg0: tensor<3xf32>) -> tensor<3x3xf32> {
  %0 = "tf.Diag"(%arg0) : (tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @matrix_diag_v2(
// CHECK: stablehlo.gather
func.func @matrix_diag_v2(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixDiagV2"(%arg0, %cst, %cst_0, %cst_1, %arg1) : (tensor<2x3xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matrix_diag_v3(
// CHECK: stablehlo.gather
func.func @matrix_diag_v3(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) -> tensor<2x5x3xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<5> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixDiagV3"(%arg0, %cst, %cst_0, %cst_1, %arg1) <{align = "LEFT_RIGHT"}> : (tensor<2x3xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<2x5x3xf32>
  return %0 : tensor<2x5x3xf32>
}

// CHECK-LABEL: func @matrix_diag_part(
// CHECK: stablehlo.gather
func.func @matrix_diag_part(%arg0: tensor<2x3x2x3xf32>) -> tensor<2x3x2xf32> {
  %0 = "tf.MatrixDiagPart"(%arg0) : (tensor<2x3x2x3xf32>) -> tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}

// CHECK-LABEL: func @matrix_diag_part_v2(
// CHECK: stablehlo.gather
func.func @matrix_diag_part_v2(%arg0: tensor<2x3x4xf32>, %arg1: tensor<f32>) -> tensor<2x3xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixDiagPartV2"(%arg0, %cst, %arg1) : (tensor<2x3x4xf32>, tensor<i32>, tensor<f32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @cross(
// CHECK: stablehlo.slice
func.func @cross(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Cross"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
