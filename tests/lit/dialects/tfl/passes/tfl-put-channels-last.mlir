// RUN: tfx-opt %s -tfl-put-channels-last -tf-simplify-for-inference --check-semantics | FileCheck %s

// CHECK-LABEL: @layers
// CHECK: "tf.Transpose"
// CHECK-NEXT: "tf.DepthwiseConv2dNative"{{.*}}data_format = "NHWC"
// CHECK-NEXT: "tf.BiasAdd"
// CHECK-NEXT: "tf.Relu6"
// CHECK-NEXT: "tf.AvgPool"{{.*}}ksize = [1, 2, 3, 1]
// CHECK-NEXT: "tf.Transpose"
func.func @layers(%x: tensor<1x2x4x6xf32>, %w: tensor<3x2x2x2xf32>, %bias: tensor<4xf32>) -> tensor<1x4x2x2xf32> {
  %a = "tf.DepthwiseConv2dNative"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x6xf32>, tensor<3x2x2x2xf32>) -> tensor<1x4x4x6xf32>
  %b = "tf.BiasAdd"(%a, %bias) {data_format = "NCHW"} : (tensor<1x4x4x6xf32>, tensor<4xf32>) -> tensor<1x4x4x6xf32>
  %c = "tf.Relu6"(%b) : (tensor<1x4x4x6xf32>) -> tensor<1x4x4x6xf32>
  %d = "tf.AvgPool"(%c) {data_format = "NCHW", ksize = [1, 1, 2, 3], padding = "VALID", strides = [1, 1, 2, 3]} : (tensor<1x4x4x6xf32>) -> tensor<1x4x2x2xf32>
  return %d : tensor<1x4x2x2xf32>
}

// CHECK-LABEL: @no_image
// CHECK-NEXT: "tf.BiasAdd"{{.*}}data_format = "NCHW"
func.func @no_image(%x: tensor<1x2x4xf32>, %bias: tensor<2xf32>) -> tensor<1x2x4xf32> {
  %y = "tf.BiasAdd"(%x, %bias) {data_format = "NCHW"} : (tensor<1x2x4xf32>, tensor<2xf32>) -> tensor<1x2x4xf32>
  return %y : tensor<1x2x4xf32>
}
