// RUN: tfx-opt %s -tf-replicate-tensor-list-init-ops -canonicalize --check-strict | FileCheck %s

// CHECK: %[[SECOND:.*]] = "tf.TensorListReserve"
// CHECK-NEXT: %[[FIRST:.*]] = "tf.TensorListReserve"
// CHECK-NEXT: "tf.TensorListSetItem"(%[[FIRST]],
// CHECK-NEXT: "tf.TensorListSetItem"(%[[SECOND]],
!i = tensor<i32>
!list = tensor<!tf_type.variant<tensor<?xf32>>>
func.func @main(%short: tensor<2xf32>, %long: tensor<5xf32>) -> (!list, !list) {
  %any = "tf.Const"() {value = dense<-1> : !i} : () -> !i
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %blank = "tf.TensorListReserve"(%any, %one) : (!i, !i) -> !list
  %first = "tf.TensorListSetItem"(%blank, %zero, %short) : (!list, !i, tensor<2xf32>) -> !list
  %second = "tf.TensorListSetItem"(%blank, %zero, %long) : (!list, !i, tensor<5xf32>) -> !list
  return %first, %second : !list, !list
}
