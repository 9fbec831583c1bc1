// RUN: tfx-opt %s -tfl-identify-dilated-conv --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-identify-dilated-conv 2>&1 | FileCheck %s --check-prefix=HAZARD

// CHECK-LABEL: @causal
// CHECK: "tf.ExpandDims"(%arg0
// CHECK-NEXT: "tf.Conv2D"{{.*}}dilations = [1, 1, 3, 1], explicit_paddings = [0, 0, 0, 0, 3, 0, 0, 0], padding = "EXPLICIT"
// CHECK-NEXT: "tf.Squeeze"
// CHECK-NEXT: "tf.BiasAdd"{{.*}} -> tensor<1x8x4xf32>
// CHECK-NEXT: return
func.func @causal(%x: tensor<1x8x2xf32>, %w: tensor<1x2x2x4xf32>, %bias: tensor<4xf32>) -> tensor<1x8x4xf32> {
  %block = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %paddings = "tf.Const"() {value = dense<[[3, 1]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %crops = "tf.Const"() {value = dense<[[0, 1]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %parts = "tf.SpaceToBatchND"(%x, %block, %paddings) : (tensor<1x8x2xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<3x4x2xf32>
  %images = "tf.ExpandDims"(%parts, %axis) : (tensor<3x4x2xf32>, tensor<i32>) -> tensor<3x1x4x2xf32>
  %features = "tf.Conv2D"(%images, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<3x1x4x2xf32>, tensor<1x2x2x4xf32>) -> tensor<3x1x3x4xf32>
  %rows = "tf.Squeeze"(%features) {squeeze_dims = [-3]} : (tensor<3x1x3x4xf32>) -> tensor<3x3x4xf32>
  %biased = "tf.BiasAdd"(%rows, %bias) : (tensor<3x3x4xf32>, tensor<4xf32>) -> tensor<3x3x4xf32>
  %y = "tf.BatchToSpaceND"(%biased, %block, %crops) : (tensor<3x3x4xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<1x8x4xf32>
  return %y : tensor<1x8x4xf32>
}

// CHECK-LABEL: @strided_stays
// CHECK: "tf.BatchToSpaceND"
func.func @strided_stays(%x: tensor<1x8x8x1xf32>, %w: tensor<2x2x1x1xf32>) -> tensor<1x4x4x1xf32> {
  %blocks = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %none = "tf.Const"() {value = dense<0> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %parts = "tf.SpaceToBatchND"(%x, %blocks, %none) : (tensor<1x8x8x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x4x4x1xf32>
  %features = "tf.Conv2D"(%parts, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<4x4x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<4x2x2x1xf32>
  %y = "tf.BatchToSpaceND"(%features, %blocks, %none) : (tensor<4x2x2x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x4x4x1xf32>
  return %y : tensor<1x4x4x1xf32>
}

// CHECK-LABEL: @zeros_in_the_result
// CHECK: "tf.BatchToSpaceND"
// HAZARD: warning: the zeros that pad this dilated convolution's result become its values
func.func @zeros_in_the_result(%x: tensor<1x8x8x1xf32>, %w: tensor<2x2x1x1xf32>) -> tensor<1x8x8x1xf32> {
  %blocks = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %none = "tf.Const"() {value = dense<0> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %border = "tf.Const"() {value = dense<[[0, 0], [1, 0], [1, 0], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %parts = "tf.SpaceToBatchND"(%x, %blocks, %none) : (tensor<1x8x8x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x4x4x1xf32>
  %features = "tf.Conv2D"(%parts, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<4x4x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<4x3x3x1xf32>
  %padded = "tf.Pad"(%features, %border) : (tensor<4x3x3x1xf32>, tensor<4x2xi32>) -> tensor<4x4x4x1xf32>
  %y = "tf.BatchToSpaceND"(%padded, %blocks, %none) : (tensor<4x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x8x8x1xf32>
  return %y : tensor<1x8x8x1xf32>
}
