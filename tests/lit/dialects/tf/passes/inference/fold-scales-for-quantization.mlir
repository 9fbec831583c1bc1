// RUN: tfx-opt %s -tf-fold-scales=carry-shifts=false --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tf-fold-scales --check-semantics | FileCheck %s --check-prefix=CARRIED

// The scale goes into the weights either way.
// CHECK-NOT: tf.Mul
// CHECK: %[[CENTRED:.*]] = "tf.AddV2"(%arg0,
// CHECK: "tf.MirrorPad"(%[[CENTRED]],
// CARRIED: "tf.MirrorPad"(%arg0,
func.func @main(%x: tensor<1x2xf32>) -> tensor<3x1xf32> {
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %sides = "tf.Const"() {value = dense<[[1, 1], [0, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %w = "tf.Const"() {value = dense<[[3.0], [5.0]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %scaled = "tf.Mul"(%x, %half) : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %centred = "tf.Sub"(%scaled, %two) : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %padded = "tf.MirrorPad"(%centred, %sides) {mode = "SYMMETRIC"} : (tensor<1x2xf32>, tensor<2x2xi32>) -> tensor<3x2xf32>
  %y = "tf.MatMul"(%padded, %w) : (tensor<3x2xf32>, tensor<2x1xf32>) -> tensor<3x1xf32>
  return %y : tensor<3x1xf32>
}
