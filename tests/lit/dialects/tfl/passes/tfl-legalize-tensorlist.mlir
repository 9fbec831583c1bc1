// RUN: tfx-opt %s -split-input-file -tfl-legalize-tensorlist | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK: %[[ZERO:.*]] = arith.constant dense<0>
// CHECK-NEXT: "tfl.custom"(%cst, %[[ZERO]]) <{custom_code = "TensorListReserve", custom_option = #tfl<const_bytes : "0x00">}>
// CHECK-NEXT: custom_code = "TensorListPushBack"
// CHECK-NEXT: custom_code = "TensorListStack"
func.func @main(%x: tensor<2xf32>) -> tensor<?x2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %most = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %most) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %list = "tf.TensorListPushBack"(%empty, %x) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %all = "tf.TensorListStack"(%list, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<?x2xf32>
  return %all : tensor<?x2xf32>
}

// -----

// CHECK-LABEL: func.func @one_has_no_kernel(
// CHECK-NOT: tfl.custom
func.func @one_has_no_kernel(%shape: tensor<1xi32>, %size: tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>> {
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %resized = "tf.TensorListResize"(%list, %size) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  return %resized : tensor<!tf_type.variant<tensor<2xf32>>>
}
