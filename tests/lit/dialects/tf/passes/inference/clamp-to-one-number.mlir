// RUN: tfx-opt %s -tf-simplify-for-inference --check-semantics | FileCheck %s

// CHECK-LABEL: func @same_bounds(
// CHECK-NEXT: %[[THREE:.*]] = "tf.Const"() <{value = dense<3>
// CHECK-NEXT: return %[[THREE]]
func.func @same_bounds(%x: tensor<i32>) -> tensor<i32> {
  %least = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %most = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Maximum"(%least, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %1 = "tf.Minimum"(%most, %0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %1 : tensor<i32>
}

// CHECK-LABEL: func @room_between(
// CHECK: "tf.Minimum"
func.func @room_between(%x: tensor<i32>) -> tensor<i32> {
  %least = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %most = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Maximum"(%least, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %1 = "tf.Minimum"(%most, %0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %1 : tensor<i32>
}
