// RUN: tfx-opt %s -split-input-file -tfl-split-merged-operands --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: %[[FIRST:.*]] = arith.constant
// CHECK-NEXT: rnn"({{.*}}, %[[FIRST]])
// CHECK-NEXT: %[[SECOND:.*]] = arith.constant
// CHECK-NEXT: rnn"({{.*}}, %[[SECOND]])
func.func @main(%x: tensor<3x1x2xf32>, %weights: tensor<2x2xf32>, %bias: tensor<2xf32>) -> tensor<3x1x2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x2xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %weights, %weights, %bias, %zeros) {fused_activation_function = "TANH", time_major = true} : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<3x1x2xf32>
  %z = "tfl.unidirectional_sequence_rnn"(%y, %weights, %weights, %bias, %zeros) {fused_activation_function = "TANH", time_major = true} : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<3x1x2xf32>
  return %z : tensor<3x1x2xf32>
}

// -----

// An op that only reads the constant must not see the state.
// CHECK-LABEL: func.func @also_read(
// CHECK-NEXT: %[[ZEROS:.*]] = arith.constant
// CHECK-NEXT: %[[STATE:.*]] = arith.constant
// CHECK-NEXT: rnn"({{.*}}, %[[STATE]])
// CHECK-NEXT: return %0, %[[ZEROS]] :
func.func @also_read(%x: tensor<3x1x2xf32>, %weights: tensor<2x2xf32>, %bias: tensor<2xf32>) -> (tensor<3x1x2xf32>, tensor<1x2xf32>) {
  %zeros = arith.constant dense<0.0> : tensor<1x2xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %weights, %weights, %bias, %zeros) {fused_activation_function = "TANH", time_major = true} : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<3x1x2xf32>
  return %y, %zeros : tensor<3x1x2xf32>, tensor<1x2xf32>
}
