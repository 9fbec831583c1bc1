// RUN: tfx-opt %s -quant-convert-fake-quant-to-qdq --check-semantics | FileCheck %s

// CHECK-LABEL: func @weights_by_channel
// CHECK: %[[W:.*]] = "tf.Const"() <{value = dense<{{\[\[}}1.1
// CHECK: "quantization.qcast"(%[[W]]){{.*}}!quant.uniform<i8<-127:127>:f32:1, {5.000000e-01,1.000000e+00}>
// CHECK-NEXT: "quantization.dcast"
// CHECK-NEXT: return
func.func @weights_by_channel() -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.1, -2.2], [90.0, 3.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %low = "tf.Const"() {value = dense<[-63.5, -127.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %high = "tf.Const"() {value = dense<[63.5, 127.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %read = "tf.Identity"(%high) : (tensor<2xf32>) -> tensor<2xf32>
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %low, %read) {narrow_range = true} : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: func @left_alone
// CHECK: "tf.FakeQuantWithMinMax{{.*}}num_bits = 4
// CHECK: "tf.FakeQuantWithMinMaxVars"
func.func @left_alone(%x: tensor<2xf32>, %bound: tensor<f32>) -> tensor<2xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 2.0 : f32, num_bits = 4} : (tensor<2xf32>) -> tensor<2xf32>
  %high = "tf.Exp"(%bound) : (tensor<f32>) -> tensor<f32>
  %low = "tf.Neg"(%high) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.FakeQuantWithMinMaxVars"(%0, %low, %high) : (tensor<2xf32>, tensor<f32>, tensor<f32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
