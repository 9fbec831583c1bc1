// RUN: tfx-opt %s -split-input-file -tf-lower-dynamic-tensor-lists --check-semantics | FileCheck %s

// CHECK-LABEL: func @main(
// CHECK: %[[FIRST:.*]] = "tf.Tanh"
// CHECK: "tf.Shape"(%[[FIRST]])
// CHECK: "tf.Fill"
// CHECK-NOT: tf_type.variant
// CHECK: "tf.XlaDynamicUpdateSlice"
// CHECK-NOT: tf_type.variant
func.func @main(%x: tensor<3x?xf32>) -> tensor<3x?xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.TensorListReserve"(%any, %three) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %rows = "tf.TensorListFromTensor"(%x, %any) : (tensor<3x?xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %0:3 = "tf.While"(%zero, %rows, %empty) {cond = @more, body = @step, is_stateless = true}
      : (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>)
  %1 = "tf.TensorListStack"(%0#2, %any) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<1xi32>) -> tensor<3x?xf32>
  return %1 : tensor<3x?xf32>
}

func.func private @more(%i: tensor<i32>, %rows: tensor<!tf_type.variant<tensor<?xf32>>>, %out: tensor<!tf_type.variant<tensor<?xf32>>>) -> tensor<i1> {
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Less"(%i, %three) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}

func.func private @step(%i: tensor<i32>, %rows: tensor<!tf_type.variant<tensor<?xf32>>>, %out: tensor<!tf_type.variant<tensor<?xf32>>>)
    -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>) {
  %any = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %row = "tf.TensorListGetItem"(%rows, %i, %any) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Tanh"(%row) : (tensor<?xf32>) -> tensor<?xf32>
  %longer = "tf.TensorListSetItem"(%out, %i, %y) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<?xf32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %next, %rows, %longer : tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>
}

// -----

// An item that is overwritten need not have the shape of the last.
// CHECK-LABEL: func @main(
// CHECK: "tf.TensorListReserve"
// CHECK: "tf.TensorListSetItem"
func.func @main(%x: tensor<3x?xf32>) -> tensor<3x?xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.TensorListReserve"(%any, %three) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %rows = "tf.TensorListFromTensor"(%x, %any) : (tensor<3x?xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %0:3 = "tf.While"(%zero, %rows, %empty) {cond = @more, body = @step, is_stateless = true}
      : (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>)
  %1 = "tf.TensorListStack"(%0#2, %any) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<1xi32>) -> tensor<3x?xf32>
  return %1 : tensor<3x?xf32>
}

func.func private @more(%i: tensor<i32>, %rows: tensor<!tf_type.variant<tensor<?xf32>>>, %out: tensor<!tf_type.variant<tensor<?xf32>>>) -> tensor<i1> {
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Less"(%i, %three) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}

func.func private @step(%i: tensor<i32>, %rows: tensor<!tf_type.variant<tensor<?xf32>>>, %out: tensor<!tf_type.variant<tensor<?xf32>>>)
    -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>) {
  %any = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %row = "tf.TensorListGetItem"(%rows, %i, %any) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Tanh"(%row) : (tensor<?xf32>) -> tensor<?xf32>
  %longer = "tf.TensorListSetItem"(%out, %one, %y) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<?xf32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %next, %rows, %longer : tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<!tf_type.variant<tensor<?xf32>>>
}
