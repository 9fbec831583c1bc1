// RUN: tfx-opt %s -tf-keep-fake-quantization -tf-inference-pipeline -tf-quantize-trained-pipeline --check-semantics | FileCheck %s

// CHECK-LABEL: @eight_bits
// CHECK: dense<[3, -7]> : tensor<2xi8>
func.func @eight_bits() -> tensor<2xf32> {
  %w = "tf.Const"() {value = dense<[3.2, -7.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxArgs"(%w) {min = -128.0 : f32, max = 127.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @four_bits
// CHECK-NEXT: dense<[3.000000e+00, -7.000000e+00]> : tensor<2xf32>
func.func @four_bits() -> tensor<2xf32> {
  %w = "tf.Const"() {value = dense<[3.2, -7.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxArgs"(%w) {min = -8.0 : f32, max = 7.0 : f32, num_bits = 4} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @varying_range
// CHECK: "tf.FakeQuantWithMinMaxVars"
// CHECK-NOT: unfolded
func.func @varying_range(%x: tensor<2xf32>, %width: tensor<f32>) -> tensor<2xf32> {
  %low = "tf.Const"() {value = dense<-1.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Exp"(%width) : (tensor<f32>) -> tensor<f32>
  %y = "tf.FakeQuantWithMinMaxVars"(%x, %low, %high) : (tensor<2xf32>, tensor<f32>, tensor<f32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
