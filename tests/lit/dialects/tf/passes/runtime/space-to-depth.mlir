// RUN: tfx-opt %s -split-input-file -tf-tpu-space-to-depth-pass --check-strict | FileCheck %s
// RUN: tfx-opt %s -split-input-file -tf-tpu-space-to-depth-pass --safe | FileCheck %s --check-prefix=SAFE

// The filter gains a row and a column in front, so its gradient is cut from behind them.
// CHECK-LABEL: func.func @replicas(
// CHECK-COUNT-2: "tf.SpaceToDepth"
// CHECK-NEXT: tf_device.replicate({{.*}}: tensor<1x4x4x12xf16>)
// CHECK: "tf.Conv2D"{{.*}}strides = [1, 1, 1, 1]{{.*}}(tensor<1x5x5x12xf32>, tensor<2x2x12x2xf32>)
// CHECK: "tf.Conv2DBackpropFilter"{{.*}} -> tensor<2x2x12x2xf32>
// CHECK: dense<[1, 1, 0, 0]>
// CHECK-NEXT: "tf.Slice"
// SAFE-NOT: SpaceToDepth
func.func @replicas(%first: tensor<1x8x8x3xf16>, %second: tensor<1x8x8x3xf16>, %filter: tensor<3x3x3x2xf32>) -> (tensor<3x3x3x2xf32>, tensor<3x3x3x2xf32>) {
  %both:2 = tf_device.replicate([%first, %second] as %images: tensor<1x8x8x3xf16>) {n = 2 : i32} {
    %gradient = "tf_device.cluster_func"(%images, %filter) {func = @step} : (tensor<1x8x8x3xf16>, tensor<3x3x3x2xf32>) -> tensor<3x3x3x2xf32>
    tf_device.return %gradient : tensor<3x3x3x2xf32>
  }
  return %both#0, %both#1 : tensor<3x3x3x2xf32>, tensor<3x3x3x2xf32>
}
func.func private @step(%images: tensor<1x8x8x3xf16>, %filter: tensor<3x3x3x2xf32>) -> tensor<3x3x3x2xf32> {
  %margins = "tf.Const"() {value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %sizes = "tf.Const"() {value = dense<[3, 3, 3, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %wide = "tf.Cast"(%images) : (tensor<1x8x8x3xf16>) -> tensor<1x8x8x3xf32>
  %padded = "tf.Pad"(%wide, %margins) : (tensor<1x8x8x3xf32>, tensor<4x2xi32>) -> tensor<1x10x10x3xf32>
  %y = "tf.Conv2D"(%padded, %filter) {strides = [1, 2, 2, 1], padding = "VALID"} : (tensor<1x10x10x3xf32>, tensor<3x3x3x2xf32>) -> tensor<1x4x4x2xf32>
  %gradient = "tf.Conv2DBackpropFilter"(%padded, %sizes, %y) {strides = [1, 2, 2, 1], padding = "VALID"} : (tensor<1x10x10x3xf32>, tensor<4xi32>, tensor<1x4x4x2xf32>) -> tensor<3x3x3x2xf32>
  return %gradient : tensor<3x3x3x2xf32>
}

// -----

// Something else needs the images as they are.
// CHECK-LABEL: func.func @also_returned(
// CHECK-NOT: SpaceToDepth
func.func @also_returned(%images: tensor<1x8x8x3xf32>, %filter: tensor<3x3x3x2xf32>) -> (tensor<1x4x4x2xf32>, tensor<1x8x8x3xf32>) {
  %both:2 = "tf_device.cluster_func"(%images, %filter) {func = @step} : (tensor<1x8x8x3xf32>, tensor<3x3x3x2xf32>) -> (tensor<1x4x4x2xf32>, tensor<1x8x8x3xf32>)
  return %both#0, %both#1 : tensor<1x4x4x2xf32>, tensor<1x8x8x3xf32>
}
func.func private @step(%images: tensor<1x8x8x3xf32>, %filter: tensor<3x3x3x2xf32>) -> (tensor<1x4x4x2xf32>, tensor<1x8x8x3xf32>) {
  %y = "tf.Conv2D"(%images, %filter) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<1x8x8x3xf32>, tensor<3x3x3x2xf32>) -> tensor<1x4x4x2xf32>
  return %y, %images : tensor<1x4x4x2xf32>, tensor<1x8x8x3xf32>
}
