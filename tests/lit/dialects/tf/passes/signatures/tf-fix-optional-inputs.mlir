// RUN: tfx-opt %s -tf-fix-optional-inputs 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAID < %t

// SAID: warning: the optional input 'gain' keeps its default in the converted model; --bind gain=VALUE
// CHECK: %[[TWO:.*]] = "tf.Const"
// CHECK-NEXT: %[[GAIN:.*]] = "tf.Identity"(%[[TWO]]) : (tensor<f32>) -> tensor<*xf32>
// CHECK-NEXT: "tf.Mul"(%arg0, %[[GAIN]])
func.func @main(%x: tensor<2xf32>) -> tensor<*xf32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %gain = "tf.PlaceholderWithDefault"(%two) : (tensor<f32>) -> tensor<*xf32> loc("gain")
  %0 = "tf.Mul"(%x, %gain) : (tensor<2xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
