// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tensor-list-ops-decomposition --safe

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>) -> !list {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  // expected-error @+1 {{'func.return' op cannot take a decomposed tensor list}}
  return %list : !list
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>, %index: !i, %item: tensor<f32>) {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  // expected-error @+1 {{may resize its tensor list}}
  %new = "tf.TensorListSetItem"(%list, %index, %item) {resize_if_index_out_of_bounds = true} : (!list, !i, tensor<f32>) -> !list
  return
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>, %indices: tensor<3xi32>) {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  // expected-error @+1 {{may resize its tensor list}}
  %new = "tf.TensorListScatterIntoExistingList"(%list, %x, %indices) : (!list, tensor<3xf32>, tensor<3xi32>) -> !list
  return
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>, %longer: tensor<4xf32>, %flag: tensor<i1>) {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  %other = "tf.TensorListFromTensor"(%longer, %shape) : (tensor<4xf32>, !s) -> !list
  // expected-error @+1 {{has branches whose tensor lists differ in size or shape, for result #0}}
  %chosen = "tf.IfRegion"(%flag) ({
    "tf.Yield"(%list) : (!list) -> ()
  }, {
    "tf.Yield"(%other) : (!list) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !list
  return
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

// The body's list has the same room, but is not full.
func.func @main(%x: tensor<3xf32>, %flag: tensor<i1>) {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  %three = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %empty = "tf.EmptyTensorList"(%shape, %three) : (!s, !i) -> !list
  // expected-error @+1 {{replaces the tensor list of loop variable #0}}
  %last = "tf.WhileRegion"(%list) ({
  ^condition(%each: !list):
    "tf.Yield"(%flag) : (tensor<i1>) -> ()
  }, {
  ^body(%each: !list):
    "tf.Yield"(%empty) : (!list) -> ()
  }) {is_stateless = true} : (!list) -> !list
  return
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>) {
  %shape = "tf.Const"() {value = dense<> : !s} : () -> !s
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, !s) -> !list
  call @again(%list) : (!list) -> ()
  return
}
func.func private @again(%list: !list) {
  // expected-error @+1 {{passes its tensor list through the recursive function @again}}
  call @again(%list) : (!list) -> ()
  return
}

// -----

!i = tensor<i32>
!s = tensor<0xi32>
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%x: tensor<3xf32>) -> tensor<?xi32> {
  %any = "tf.Const"() {value = dense<-1> : !i} : () -> !i
  %list = "tf.TensorListFromTensor"(%x, %any) : (tensor<3xf32>, !i) -> !list
  // expected-error @+1 {{may give the partial shape that its list was made with}}
  %shape = "tf.TensorListElementShape"(%list) : (!list) -> tensor<?xi32>
  return %shape : tensor<?xi32>
}
