// RUN: tfx-opt %s -test-tf-lower-tf=pre-hlo-patterns=false --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[SOFTMAX:[-a-zA-Z0-9_.]+]] = "tf.Softmax"(%[[ARG_0]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[SOFTMAX]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = "tf.Softmax"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @is_inf(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xi1> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0x7F800000> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_0]]) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %[[EQUAL:[-a-zA-Z0-9_.]+]] = "tf.Equal"(%[[ABS]], %[[CONST]]) <{incompatible_shape_error = true}> : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
// CHECK-NEXT: return %[[EQUAL]] : tensor<3xi1>
// CHECK-NEXT: }
func.func @is_inf(%x: tensor<3xf32>) -> tensor<3xi1> {
  %result = "tf.IsInf"(%x) : (tensor<3xf32>) -> tensor<3xi1>
  return %result : tensor<3xi1>
}
