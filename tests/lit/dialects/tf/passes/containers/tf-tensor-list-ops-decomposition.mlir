// RUN: tfx-opt %s -split-input-file -tf-tensor-list-ops-decomposition --safe --check-strict | FileCheck %s

!i = tensor<i32>
!list = tensor<!tf_type.variant<tensor<2xf32>>>

// A loop carries the size last.
// CHECK-LABEL: func @main
// CHECK: "tf.While"{{.*}} -> (tensor<i32>, tensor<3x2xf32>, tensor<1xi32>)
// CHECK: func private @more(%arg0: tensor<i32>, %arg1: tensor<3x2xf32>, %arg2: tensor<1xi32>) -> tensor<i1>
// CHECK: func private @square(%arg0: tensor<i32>, %arg1: tensor<3x2xf32>, %arg2: tensor<1xi32>)
// CHECK: "tf.XlaDynamicUpdateSlice"(%arg1
func.func @main(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> !list
  %end:2 = "tf.While"(%zero, %list) {cond = @more, body = @square, is_stateless = true} : (!i, !list) -> (!i, !list)
  %y = "tf.TensorListStack"(%end#1, %shape) : (!list, tensor<1xi32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
func.func private @more(%i: !i, %list: !list) -> tensor<i1> {
  %length = "tf.TensorListLength"(%list) : (!list) -> !i
  %more = "tf.Less"(%i, %length) : (!i, !i) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @square(%i: !i, %list: !list) -> (!i, !list) {
  %shape = "tf.TensorListElementShape"(%list) : (!list) -> tensor<1xi32>
  %item = "tf.TensorListGetItem"(%list, %i, %shape) : (!list, !i, tensor<1xi32>) -> tensor<2xf32>
  %square = "tf.Square"(%item) : (tensor<2xf32>) -> tensor<2xf32>
  %new = "tf.TensorListSetItem"(%list, %i, %square) : (!list, !i, tensor<2xf32>) -> !list
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %next = "tf.AddV2"(%i, %one) : (!i, !i) -> !i
  return %next, %new : !i, !list
}

// -----

!i = tensor<i32>
!list = tensor<!tf_type.variant<tensor<2xf32>>>

// CHECK-LABEL: func @main
// CHECK: "tf.TensorScatterUpdate"
// CHECK: "tf.AddN"{{.*}} -> tensor<4x2xf32>
// CHECK: "tf.GatherV2"
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %four = "tf.Const"() {value = dense<4> : !i} : () -> !i
  %places = "tf.Const"() {value = dense<[3, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %blank = "tf.TensorListReserve"(%shape, %four) : (tensor<1xi32>, !i) -> !list
  %list = "tf.TensorListScatterIntoExistingList"(%blank, %x, %places) : (!list, tensor<2x2xf32>, tensor<2xi32>) -> !list
  %twice = "tf.AddN"(%list, %list) : (!list, !list) -> !list
  %y = "tf.TensorListGather"(%twice, %places, %shape) : (!list, tensor<2xi32>, tensor<1xi32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

!list = tensor<!tf_type.variant<tensor<2xf32>>>

// A function gets a copy for each size of list. The entry need not be called main.
// CHECK-LABEL: func @serve
// CHECK: call @join({{.*}}) : (tensor<3x2xf32>, tensor<1xi32>)
// CHECK: call @join_tensorlist_decomposed_0({{.*}}) : (tensor<5x2xf32>, tensor<1xi32>)
// CHECK-NOT: variant
func.func @serve(%a: tensor<3x2xf32>, %b: tensor<5x2xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %short = "tf.TensorListFromTensor"(%a, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> !list
  %long = "tf.TensorListFromTensor"(%b, %shape) : (tensor<5x2xf32>, tensor<1xi32>) -> !list
  %y = call @join(%short) : (!list) -> tensor<?xf32>
  %z = call @join(%long) : (!list) -> tensor<?xf32>
  return %y, %z : tensor<?xf32>, tensor<?xf32>
}
func.func private @join(%list: !list) -> tensor<?xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %none = "tf.Const"() {value = dense<> : tensor<0xi64>} : () -> tensor<0xi64>
  %joined:2 = "tf.TensorListConcatV2"(%list, %shape, %none) : (!list, tensor<1xi32>, tensor<0xi64>) -> (tensor<?xf32>, tensor<?xi64>)
  return %joined#0 : tensor<?xf32>
}

// -----

!i = tensor<i32>
!list = tensor<!tf_type.variant<tensor<2xf32>>>

// A list that is not full is stacked only as far as its size. This one is made in a callee.
// CHECK-LABEL: func @main
// CHECK: "tf.Slice"{{.*}} -> tensor<?x2xf32>
// CHECK: "tf.Slice"{{.*}} -> tensor<1x2xf32>
// CHECK: func private @make(%arg0: tensor<2xf32>) -> (tensor<8x2xf32>, tensor<1xi32>)
func.func @main(%x: tensor<2xf32>) -> (tensor<?x2xf32>, tensor<1x2xf32>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %made = call @make(%x) : (tensor<2xf32>) -> !list
  %list, %same_shape = "tf.IdentityN"(%made, %shape) : (!list, tensor<1xi32>) -> (!list, tensor<1xi32>)
  %y = "tf.TensorListStack"(%list, %same_shape) : (!list, tensor<1xi32>) -> tensor<?x2xf32>
  %z = "tf.TensorListStack"(%list, %shape) {num_elements = 1 : i64} : (!list, tensor<1xi32>) -> tensor<1x2xf32>
  return %y, %z : tensor<?x2xf32>, tensor<1x2xf32>
}
func.func private @make(%x: tensor<2xf32>) -> !list {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %room = "tf.Const"() {value = dense<8> : !i} : () -> !i
  %empty = "tf.EmptyTensorList"(%shape, %room) : (tensor<1xi32>, !i) -> !list
  %list = "tf.TensorListPushBack"(%empty, %x) : (!list, tensor<2xf32>) -> !list
  return %list : !list
}
