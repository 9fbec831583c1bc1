// RUN: tfx-opt %s --safe -tfl-preserve-pipeline -tf-inference-pipeline -tfl-convert-pipeline -tfl-export-pipeline --check-strict | FileCheck %s
// RUN: tfx-opt %s -tfl-convert-pipeline='builtin-ops=false flex-ops' --check-strict | FileCheck %s --check-prefix=FLEX

// CHECK: dense<{{\[\[}}1.000000e+00, 3.000000e+00], [2.000000e+00, 4.000000e+00]]>
// CHECK: %[[LAYER:.*]] = "tfl.fully_connected"(%arg0, {{.*}}fused_activation_function = "RELU"
// CHECK-NEXT: return %[[LAYER]]

// FLEX-NOT: tfl.
// FLEX: "tf.MatMul"
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %weights = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %bias = "tf.Const"() {value = dense<[0.5, -0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %weights) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.BiasAdd"(%0, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %2 = "tf.Relu"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}
