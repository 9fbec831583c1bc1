// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s
// RUN: tfx-opt %s --xla-legalize-tf --check-semantics > /dev/null
// RUN: tfx-opt %s --xla-legalize-tf=legalize-chlo=false --check-semantics | FileCheck %s --check-prefix=TF

// CHECK-LABEL: func @transposed(
// CHECK-NOT: transpose %
// CHECK: contracting_dims = [0] x [1]
// TF-LABEL: func @transposed(
// TF: "mhlo.transpose"
// TF: "mhlo.transpose"
// TF: "mhlo.dot"
func.func @transposed(%x: tensor<3x2xf32>, %y: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %0 = "tf.MatMul"(%x, %y) {transpose_a = true, transpose_b = true} : (tensor<3x2xf32>, tensor<4x3xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// The weights are not copied for each batch.
// CHECK-LABEL: func @one_matrix(
// CHECK-NOT: broadcast
// CHECK: contracting_dims = [2] x [0]
// TF-LABEL: func @one_matrix(
// TF: shape.broadcast
// TF: "mhlo.dot_general"
func.func @one_matrix(%x: tensor<?x2x3xf32>, %y: tensor<3x4xf32>) -> tensor<?x2x4xf32> {
  %0 = "tf.BatchMatMulV2"(%x, %y) : (tensor<?x2x3xf32>, tensor<3x4xf32>) -> tensor<?x2x4xf32>
  return %0 : tensor<?x2x4xf32>
}

// CHECK-LABEL: func @both_broadcast(
// CHECK: stablehlo.negate
// CHECK: stablehlo.dot_general
// CHECK: stablehlo.transpose
func.func @both_broadcast(%x: tensor<2x1x3x2xcomplex<f32>>, %y: tensor<3x3x4xcomplex<f32>>) -> tensor<2x3x2x4xcomplex<f32>> {
  %0 = "tf.BatchMatMulV2"(%x, %y) {adj_x = true} : (tensor<2x1x3x2xcomplex<f32>>, tensor<3x3x4xcomplex<f32>>) -> tensor<2x3x2x4xcomplex<f32>>
  return %0 : tensor<2x3x2x4xcomplex<f32>>
}

// CHECK-LABEL: func @unknown_batches(
// CHECK: dynamic_broadcast_in_dim
// CHECK: batching_dims = [0] x [0]
func.func @unknown_batches(%x: tensor<?x2x3xf32>, %y: tensor<?x3x2xf32>) -> tensor<?x2x2xf32> {
  %0 = "tf.BatchMatMulV2"(%x, %y) : (tensor<?x2x3xf32>, tensor<?x3x2xf32>) -> tensor<?x2x2xf32>
  return %0 : tensor<?x2x2xf32>
}

// CHECK-LABEL: func @widening(
// CHECK: stablehlo.convert
// CHECK: stablehlo.dot_general
func.func @widening(%x: tensor<2x3xi8>, %y: tensor<3x2xi8>) -> tensor<2x2xi32> {
  %0 = "tf.BatchMatMulV3"(%x, %y) : (tensor<2x3xi8>, tensor<3x2xi8>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
