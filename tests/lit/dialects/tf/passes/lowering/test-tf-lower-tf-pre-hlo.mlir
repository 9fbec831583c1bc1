// RUN: tfx-opt %s -test-tf-lower-tf=default-patterns=false --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-1> : tensor<1xi64>}> : () -> tensor<1xi64>
// CHECK-NEXT: %[[MAX:[-a-zA-Z0-9_.]+]] = "tf.Max"(%[[ARG_0]], %[[CONST]]) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = "tf.Sub"(%[[ARG_0]], %[[MAX]]) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[EXP:[-a-zA-Z0-9_.]+]] = "tf.Exp"(%[[SUB]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tf.Sum"(%[[EXP]], %[[CONST]]) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[DIV:[-a-zA-Z0-9_.]+]] = "tf.Div"(%[[EXP]], %[[SUM]]) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[DIV]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = "tf.Softmax"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @is_inf(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xi1> {
// CHECK-NEXT: %[[IS_INF:[-a-zA-Z0-9_.]+]] = "tf.IsInf"(%[[ARG_0]]) : (tensor<3xf32>) -> tensor<3xi1>
// CHECK-NEXT: return %[[IS_INF]] : tensor<3xi1>
// CHECK-NEXT: }
func.func @is_inf(%x: tensor<3xf32>) -> tensor<3xi1> {
  %result = "tf.IsInf"(%x) : (tensor<3xf32>) -> tensor<3xi1>
  return %result : tensor<3xi1>
}
