// RUN: tfx-opt %s -tf-fold-scales --check-semantics | FileCheck %s

!row = tensor<1x2xf32>
!pair = tensor<2xf32>
!square = tensor<2x2xf32>

// CHECK-LABEL: func @after_a_product
// CHECK: %[[W:.*]] = "tf.Const"() {{.*}}1.000000e+01, 2.000000e+02], [3.000000e+01, 4.000000e+02]
// CHECK-NEXT: %[[PRODUCT:.*]] = "tf.MatMul"(%arg0, %[[W]])
// CHECK-NEXT: %[[B:.*]] = "tf.Const"() <{value = dense<[5.000000e+01, 6.000000e+02]>
// CHECK-NEXT: %[[Y:.*]] = "tf.BiasAdd"(%[[PRODUCT]], %[[B]])
// CHECK-NEXT: return %[[Y]]
func.func @after_a_product(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !square} : () -> !square
  %bias = "tf.Const"() {value = dense<[5.0, 6.0]> : !pair} : () -> !pair
  %scale = "tf.Const"() {value = dense<[10.0, 100.0]> : !pair} : () -> !pair
  %0 = "tf.MatMul"(%x, %w) : (!row, !square) -> !row
  %1 = "tf.BiasAdd"(%0, %bias) : (!row, !pair) -> !row
  %2 = "tf.Mul"(%scale, %1) : (!pair, !row) -> !row
  return %2 : !row
}

// CHECK-LABEL: func @before_a_product
// CHECK: %[[W:.*]] = "tf.Const"() {{.*}}1.000000e+01, 2.000000e+01], [3.000000e+02, 4.000000e+02]
// CHECK-NEXT: %[[PRODUCT:.*]] = "tf.MatMul"(%arg0, %[[W]])
// CHECK-NEXT: %[[B:.*]] = "tf.Const"() <{value = dense<[2.300000e+01, 3.400000e+01]>
// CHECK-NEXT: "tf.BiasAdd"(%[[PRODUCT]], %[[B]])
func.func @before_a_product(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !square} : () -> !square
  %shift = "tf.Const"() {value = dense<[5.0, 6.0]> : !pair} : () -> !pair
  %scale = "tf.Const"() {value = dense<[10.0, 100.0]> : !pair} : () -> !pair
  %0 = "tf.Mul"(%x, %scale) : (!row, !pair) -> !row
  %1 = "tf.AddV2"(%0, %shift) : (!row, !pair) -> !row
  %2 = "tf.MatMul"(%1, %w) : (!row, !square) -> !row
  return %2 : !row
}

// CHECK-LABEL: func @training
// CHECK: "tf.FusedBatchNormV3"
func.func @training(%x: tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32> {
  %c = "tf.Const"() {value = dense<[1.0, 2.0]> : !pair} : () -> !pair
  %y:6 = "tf.FusedBatchNormV3"(%x, %c, %c, %c, %c) {is_training = true} : (tensor<2x1x1x2xf32>, !pair, !pair, !pair, !pair) -> (tensor<2x1x1x2xf32>, !pair, !pair, !pair, !pair, tensor<*xf32>)
  return %y#0 : tensor<2x1x1x2xf32>
}

// A splat of ones still broadcasts.
// CHECK-LABEL: func @widening
// CHECK: "tf.Mul"
func.func @widening(%x: !row) -> !square {
  %ones = "tf.Const"() {value = dense<1.0> : !square} : () -> !square
  %y = "tf.Mul"(%x, %ones) : (!row, !square) -> !square
  return %y : !square
}
