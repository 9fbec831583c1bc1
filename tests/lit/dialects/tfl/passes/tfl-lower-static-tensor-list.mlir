// RUN: tfx-opt %s -split-input-file -tfl-lower-static-tensor-list --check-semantics | FileCheck %s --check-prefixes=CHECK,SLICES
// RUN: tfx-opt %s -split-input-file -tfl-lower-static-tensor-list=enable-dynamic-update-slice --check-semantics | FileCheck %s --check-prefixes=CHECK,UPDATE

// CHECK-LABEL: func.func @main(
// CHECK: "tf.While"{{.*}} -> (tensor<i32>, tensor<3x2xf32>, tensor<2xf32>)
// SLICES: "tf.Concat"({{.*}}) -> tensor<3x2xf32>
// UPDATE: "tf.XlaDynamicUpdateSlice"
func.func @main(%x: tensor<2xf32>) -> tensor<3x2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %last:3 = "tf.While"(%zero, %list, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>)
  %all = "tf.TensorListStack"(%last#1, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<3x2xf32>
  return %all : tensor<3x2xf32>
}
func.func private @more(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %written = "tf.TensorListSetItem"(%list, %i, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %twice = "tf.AddV2"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %next, %written, %twice : tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>
}

// -----

// The tensor starts with no columns, and gets them from the first item. An update would not check the others.
// CHECK-LABEL: func.func @dynamic_batch(
// CHECK: "tf.While"{{.*}} -> (tensor<i32>, tensor<3x?xf32>, tensor<?xf32>)
// CHECK: "tf.Pad"
// CHECK-NOT: tf.XlaDynamicUpdateSlice
func.func @dynamic_batch(%x: tensor<?xf32>) -> tensor<3x?xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %last:3 = "tf.While"(%zero, %list, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<?xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<?xf32>)
  %all = "tf.TensorListStack"(%last#1, %shape) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<1xi32>) -> tensor<3x?xf32>
  return %all : tensor<3x?xf32>
}
func.func private @more(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<?xf32>>>, %x: tensor<?xf32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<?xf32>>>, %x: tensor<?xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<?xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %written = "tf.TensorListSetItem"(%list, %i, %x) : (tensor<!tf_type.variant<tensor<?xf32>>>, tensor<i32>, tensor<?xf32>) -> tensor<!tf_type.variant<tensor<?xf32>>>
  %twice = "tf.AddV2"(%x, %x) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %next, %written, %twice : tensor<i32>, tensor<!tf_type.variant<tensor<?xf32>>>, tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @grows_in_a_loop(
// CHECK: "tf.While"{{.*}}shape_invariant{{.*}}tensor<0x2xf32>{{.*}} -> (tensor<i32>, tensor<?x2xf32>, tensor<2xf32>)
func.func @grows_in_a_loop(%x: tensor<2xf32>) -> tensor<?x2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.EmptyTensorList"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %last:3 = "tf.While"(%zero, %list, %x) {cond = @more, body = @step, is_stateless = true} : (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>)
  %all = "tf.TensorListStack"(%last#1, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<?x2xf32>
  return %all : tensor<?x2xf32>
}
func.func private @more(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %list: tensor<!tf_type.variant<tensor<2xf32>>>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %longer = "tf.TensorListPushBack"(%list, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  return %next, %longer, %x : tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @merged_by_cse(
// CHECK: call @same({{.*}}) : (tensor<3x2xf32>) -> tensor<3x2xf32>
func.func @merged_by_cse(%x: tensor<2xf32>, %y: tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %list = "tf.TensorListReserve"(%any, %size) : (tensor<i32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %vectors = "tf.TensorListSetItem"(%list, %zero, %x) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %scalars = "tf.TensorListSetItem"(%list, %zero, %y) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>, tensor<f32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %passed = func.call @same(%vectors) : (tensor<!tf_type.variant<tensor<*xf32>>>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %matrix = "tf.TensorListStack"(%passed, %any) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) -> tensor<*xf32>
  %vector = "tf.TensorListStack"(%scalars, %any) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) -> tensor<*xf32>
  return %matrix, %vector : tensor<*xf32>, tensor<*xf32>
}
func.func private @same(%list: tensor<!tf_type.variant<tensor<*xf32>>>) -> tensor<!tf_type.variant<tensor<*xf32>>> {
  return %list : tensor<!tf_type.variant<tensor<*xf32>>>
}
