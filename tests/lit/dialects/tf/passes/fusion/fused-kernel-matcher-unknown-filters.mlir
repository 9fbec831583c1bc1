// RUN: tfx-opt %s -tf-fused-kernel-matcher=unknown-filters 2>&1 | FileCheck %s
// RUN: tfx-opt %s -tf-fused-kernel-matcher=unknown-filters --safe | FileCheck %s --check-prefix=LEFT
// RUN: tfx-opt %s -tf-fused-kernel-matcher | FileCheck %s --check-prefix=LEFT

// CHECK: warning: this convolution is fused though it may have groups
// CHECK: "tf._FusedConv2D"
// LEFT: "tf.Conv2D"
func.func @main(%x: tensor<1x4x4x2xf32>, %filter: tensor<*xf32>, %bias: tensor<2xf32>) -> tensor<*xf32> {
  %0 = "tf.Conv2D"(%x, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x4x2xf32>, tensor<*xf32>) -> tensor<*xf32>
  %1 = "tf.BiasAdd"(%0, %bias) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
