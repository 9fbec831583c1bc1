// RUN: tfx-opt %s -split-input-file -tfl-lower-static-tensor-list --safe -verify-diagnostics
// RUN: tfx-opt %s -split-input-file -tfl-lower-static-tensor-list=allow-tensorlist-pass-through --safe | FileCheck %s

// CHECK-LABEL: func.func @ragged(
// CHECK: tf.TensorListGetItem
func.func @ragged(%x: tensor<2xf32>, %y: tensor<3xf32>, %i: tensor<i32>) -> tensor<?xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  // expected-error @+1 {{its items may differ in shape}}
  %first = "tf.TensorListSetItem"(%list, %zero, %x) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %second = "tf.TensorListSetItem"(%first, %i, %y) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<3xf32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %item = "tf.TensorListGetItem"(%second, %zero, %shape) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<?xf32>
  return %item : tensor<?xf32>
}

// -----

// Only the list that leaves the model stays.
// CHECK-LABEL: func.func @returned(
// CHECK-NEXT: tf.TensorListFromTensor
// CHECK-NOT: tf.TensorList
func.func @returned(%x: tensor<3x2xf32>, %shape: tensor<1xi32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>) {
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %other = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %length = "tf.TensorListLength"(%other) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  // expected-error @+1 {{it is a result of the model}}
  return %list, %length : tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>
}

// -----

// CHECK-LABEL: func.func @given(
// CHECK-NEXT: tf.TensorListLength
func.func @given(%list: tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32> {
  // expected-error @+1 {{it is an input of the model}}
  %length = "tf.TensorListLength"(%list) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  return %length : tensor<i32>
}

// -----

// CHECK-LABEL: func.func @through_public(
// CHECK: tf.TensorListLength
func.func @through_public(%x: tensor<3x2xf32>, %shape: tensor<1xi32>) -> tensor<i32> {
  // expected-error @+1 {{it passes through a public function}}
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %length = func.call @length(%list) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  return %length : tensor<i32>
}
func.func @length(%list: tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32> {
  %length = "tf.TensorListLength"(%list) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  return %length : tensor<i32>
}

// -----

// CHECK-LABEL: func.func @no_list(
// CHECK: tf.TensorListLength
func.func @no_list() -> tensor<i32> {
  // expected-error @+1 {{this constant is no list}}
  %list = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F56415249414E54"> : tensor<!tf_type.variant>} : () -> tensor<!tf_type.variant<tensor<2xf32>>>
  %length = "tf.TensorListLength"(%list) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  return %length : tensor<i32>
}
