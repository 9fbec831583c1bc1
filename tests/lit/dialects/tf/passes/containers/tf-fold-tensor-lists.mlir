// RUN: tfx-opt %s -tf-fold-tensor-lists --check-semantics | FileCheck %s

// CHECK-LABEL: func @length_through_a_list(
// CHECK: "tf.EmptyTensorList"
// CHECK: %[[THREE:.*]] = "tf.Const"() <{value = dense<3>
// CHECK: return %[[THREE]]
func.func @length_through_a_list(%x: tensor<3xi32>, %n: tensor<i32>) -> tensor<i32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xi32>, tensor<0xi32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %length = "tf.TensorListLength"(%rows) : (tensor<!tf_type.variant<tensor<i32>>>) -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%scalar, %four) : (tensor<0xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %one = "tf.TensorListPushBack"(%empty, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %two = "tf.TensorListPushBack"(%one, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %rest, %last = "tf.TensorListPopBack"(%two, %scalar) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<0xi32>) -> (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>)
  return %last : tensor<i32>
}

// CHECK-LABEL: func @two_constants(
// CHECK: %{{.*}}, %[[LAST:.*]] = "tf.TensorListPopBack"
// CHECK: return %[[LAST]]
func.func @two_constants(%x: tensor<3xi32>, %n: tensor<i32>) -> tensor<i32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xi32>, tensor<0xi32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %length = "tf.TensorListLength"(%rows) : (tensor<!tf_type.variant<tensor<i32>>>) -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%scalar, %four) : (tensor<0xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %one = "tf.TensorListPushBack"(%empty, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %two = "tf.TensorListPushBack"(%one, %four) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %rest, %last = "tf.TensorListPopBack"(%two, %scalar) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<0xi32>) -> (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>)
  return %last : tensor<i32>
}

// CHECK-LABEL: func @length_that_grows(
// CHECK: %{{.*}}, %[[LAST:.*]] = "tf.TensorListPopBack"
// CHECK: return %[[LAST]]
func.func @length_that_grows(%x: tensor<3xi32>, %n: tensor<i32>) -> tensor<i32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xi32>, tensor<0xi32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %longer = "tf.TensorListPushBack"(%rows, %n) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %length = "tf.TensorListLength"(%longer) : (tensor<!tf_type.variant<tensor<i32>>>) -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%scalar, %four) : (tensor<0xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %one = "tf.TensorListPushBack"(%empty, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %two = "tf.TensorListPushBack"(%one, %length) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %rest, %last = "tf.TensorListPopBack"(%two, %scalar) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<0xi32>) -> (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>)
  return %last : tensor<i32>
}

// The loop turns three times, and pushes what it is passed unchanged.
// CHECK-LABEL: func @counted_loop(
// CHECK: %[[ROOM:.*]] = "tf.Const"() <{value = dense<3>
// CHECK-NEXT: "tf.EmptyTensorList"(%{{.*}}, %[[ROOM]])
// CHECK: %[[TWO:.*]] = "tf.Const"() <{value = dense<2>
// CHECK: return %[[TWO]]
func.func @counted_loop() -> tensor<i32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%scalar, %any) : (tensor<0xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  %0:3 = "tf.While"(%one, %two, %empty) {cond = @more, body = @push, is_stateless = true}
      : (tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<i32>>>) -> (tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<i32>>>)
  %rest, %last = "tf.TensorListPopBack"(%0#2, %scalar) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<0xi32>) -> (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>)
  return %last : tensor<i32>
}

func.func private @more(%i: tensor<i32>, %item: tensor<i32>, %list: tensor<!tf_type.variant<tensor<i32>>>) -> tensor<i1> {
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Less"(%i, %four) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}

func.func private @push(%i: tensor<i32>, %item: tensor<i32>, %list: tensor<!tf_type.variant<tensor<i32>>>)
    -> (tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<i32>>>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %longer = "tf.TensorListPushBack"(%list, %item) : (tensor<!tf_type.variant<tensor<i32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<i32>>>
  return %next, %item, %longer : tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<i32>>>
}
