// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @attention(
// CHECK: batching_dims = [0, 2] x [0, 2], contracting_dims = [3] x [3]
// CHECK-NOT: transpose
func.func @attention(%x: tensor<?x3x2x4xf32>, %y: tensor<?x5x2x4xf32>) -> tensor<?x2x3x5xf32> {
  %0 = "tf.Einsum"(%x, %y) {equation = "bqhd,bkhd->bhqk"} : (tensor<?x3x2x4xf32>, tensor<?x5x2x4xf32>) -> tensor<?x2x3x5xf32>
  return %0 : tensor<?x2x3x5xf32>
}

// CHECK-LABEL: func @trace(
// CHECK: stablehlo.select
// CHECK: stablehlo.reduce
func.func @trace(%x: tensor<2x3x3xf32>) -> tensor<2xf32> {
  %0 = "tf.Einsum"(%x) {equation = "...ii->..."} : (tensor<2x3x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @summed_in_one_operand(
// CHECK: stablehlo.reduce
// CHECK: stablehlo.dot_general
func.func @summed_in_one_operand(%x: tensor<1x2x3x5xf32>, %y: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %0 = "tf.Einsum"(%x, %y) {equation = "...abz,...b->a..."} : (tensor<1x2x3x5xf32>, tensor<4x3xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
