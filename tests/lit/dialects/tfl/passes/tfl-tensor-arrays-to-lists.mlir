// RUN: tfx-opt %s -split-input-file -tfl-tensor-arrays-to-lists --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK: tf.TensorListReserve
// CHECK: "tf.While"{{.*}} -> (tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>)
// CHECK: tf.TensorListGetItem
// CHECK-NOT: tf.TensorArray
// CHECK: tf.TensorListSetItem
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %handle, %flow = "tf.TensorArrayV3"(%size) {dtype = f32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  %last:4 = "tf.While"(%zero, %handle, %flow, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<2x!tf_type.resource>, tensor<f32>, tensor<2xf32>) -> (tensor<i32>, tensor<2x!tf_type.resource>, tensor<f32>, tensor<2xf32>)
  %item = "tf.TensorArrayReadV3"(%handle, %zero, %last#2) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<f32>) -> tensor<2xf32>
  "tf.TensorArrayCloseV3"(%handle) : (tensor<2x!tf_type.resource>) -> ()
  return %item : tensor<2xf32>
}
func.func private @more(%i: tensor<i32>, %handle: tensor<2x!tf_type.resource>, %flow: tensor<f32>, %x: tensor<2xf32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %handle: tensor<2x!tf_type.resource>, %flow: tensor<f32>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<2x!tf_type.resource>, tensor<f32>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %written = "tf.TensorArrayWriteV3"(%handle, %i, %x, %flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return %next, %handle, %written, %x : tensor<i32>, tensor<2x!tf_type.resource>, tensor<f32>, tensor<2xf32>
}

// -----

// The read sees the write only through the handle.
// CHECK-LABEL: func.func @flow_is_dropped(
// CHECK-NOT: tf.TensorList
func.func @flow_is_dropped(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %handle, %flow = "tf.TensorArrayV3"(%size) {dtype = f32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  %written = "tf.TensorArrayWriteV3"(%handle, %zero, %x, %flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %item = "tf.TensorArrayReadV3"(%handle, %zero, %flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<f32>) -> tensor<2xf32>
  return %item : tensor<2xf32>
}

// -----

// So does this one, though the write's flow is used too.
// CHECK-LABEL: func.func @flow_is_stale(
// CHECK-NOT: tf.TensorList
func.func @flow_is_stale(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %handle, %flow = "tf.TensorArrayV3"(%size) {dtype = f32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  %written = "tf.TensorArrayWriteV3"(%handle, %zero, %x, %flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %item = "tf.TensorArrayReadV3"(%handle, %zero, %flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<f32>) -> tensor<2xf32>
  %length = "tf.TensorArraySizeV3"(%handle, %written) : (tensor<2x!tf_type.resource>, tensor<f32>) -> tensor<i32>
  return %item, %length : tensor<2xf32>, tensor<i32>
}
