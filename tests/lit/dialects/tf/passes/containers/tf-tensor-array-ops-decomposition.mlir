// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tensor-array-ops-decomposition --safe --check-strict | FileCheck %s

!i = tensor<i32>
!flow = tensor<f32>
!array = tensor<!tf_type.resource>

// The shape comes from a scatter, whose indices are not in order.
// CHECK-LABEL: func @main
// CHECK: "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<2x3xf32>>>
// CHECK-COUNT-2: "tf.XlaDynamicUpdateSlice"
// CHECK: "tf.GatherV2"
// CHECK: "tf.Reshape"{{.*}} -> tensor<6xf32>
func.func @main(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<6xf32>, tensor<2xi64>, !i) {
  %two = "tf.Const"() {value = dense<2> : !i} : () -> !i
  %places = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %array, %made = "tf.TensorArrayV3"(%two) {dtype = f32, clear_after_read = false} : (!i) -> (!array, !flow)
  %flow = "tf.TensorArrayScatterV3"(%array, %places, %x, %made) : (!array, tensor<2xi32>, tensor<2x3xf32>, !flow) -> !flow
  %y = "tf.TensorArrayGatherV3"(%array, %places, %flow) : (!array, tensor<2xi32>, !flow) -> tensor<2x3xf32>
  %joined, %lengths = "tf.TensorArrayConcatV3"(%array, %flow) : (!array, !flow) -> (tensor<6xf32>, tensor<2xi64>)
  %size = "tf.TensorArraySizeV3"(%array, %flow) : (!array, !flow) -> !i
  return %y, %joined, %lengths, %size : tensor<2x3xf32>, tensor<6xf32>, tensor<2xi64>, !i
}

// -----

!i = tensor<i32>
!flow = tensor<f32>
!array = tensor<!tf_type.resource>

// The gradient is first asked for in the loop, and must add up over its iterations.
// CHECK-LABEL: func @main
// CHECK-COUNT-2: "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<3x2xf32>>>
// CHECK: "tf.WhileRegion"
// CHECK-NOT: "tf.MlirLocalVarOp"
func.func @main(%x: tensor<6xf32>, %step: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %three = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %lengths = "tf.Const"() {value = dense<2> : tensor<3xi64>} : () -> tensor<3xi64>
  %array, %made = "tf.TensorArrayV3"(%three) {dtype = f32} : (!i) -> (!array, !flow)
  %flow = "tf.TensorArraySplitV3"(%array, %x, %lengths, %made) : (!array, tensor<6xf32>, tensor<3xi64>, !flow) -> !flow
  %end = "tf.WhileRegion"(%one) ({
  ^condition(%i: !i):
    %more = "tf.Less"(%i, %three) : (!i, !i) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^body(%i: !i):
    %inner:2 = "tf.TensorArrayGradV3"(%array, %flow) {source = "loss"} : (!array, !flow) -> (!array, !flow)
    %added = "tf.TensorArrayWriteV3"(%inner#0, %one, %step, %inner#1) : (!array, !i, tensor<2xf32>, !flow) -> !flow
    %next = "tf.AddV2"(%i, %one) : (!i, !i) -> !i
    "tf.Yield"(%next) : (!i) -> ()
  }) {is_stateless = false} : (!i) -> !i
  %outer:2 = "tf.TensorArrayGradV3"(%array, %flow) {source = "loss"} : (!array, !flow) -> (!array, !flow)
  %sum = "tf.TensorArrayReadV3"(%outer#0, %one, %outer#1) : (!array, !i, !flow) -> tensor<2xf32>
  %item = "tf.TensorArrayReadV3"(%array, %one, %flow) : (!array, !i, !flow) -> tensor<2xf32>
  return %sum, %item : tensor<2xf32>, tensor<2xf32>
}

// -----

!i = tensor<i32>
!flow = tensor<f32>
!array = tensor<!tf_type.resource>

// The number of indices is not static.
// CHECK-LABEL: func @main
// CHECK: "tf.TensorScatterAdd"
func.func @main(%x: tensor<2x3xf32>) -> tensor<?x3xf32> {
  %four = "tf.Const"() {value = dense<4> : !i} : () -> !i
  %known = "tf.Const"() {value = dense<[3, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %places = "tf.Cast"(%known) : (tensor<2xi32>) -> tensor<?xi32>
  %array, %made = "tf.TensorArrayV3"(%four) {dtype = f32} : (!i) -> (!array, !flow)
  %flow = "tf.TensorArrayScatterV3"(%array, %places, %x, %made) : (!array, tensor<?xi32>, tensor<2x3xf32>, !flow) -> !flow
  %y = "tf.TensorArrayGatherV3"(%array, %places, %flow) : (!array, tensor<?xi32>, !flow) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----

func.func @main() {
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{dynamic tensor array size is unsupported}}
  %array:2 = "tf.TensorArrayV3"(%size) {dtype = f32, dynamic_size = true} : (tensor<i32>) -> (tensor<!tf_type.resource>, tensor<f32>)
  return
}
