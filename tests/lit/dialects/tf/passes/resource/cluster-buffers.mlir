// RUN: tfx-opt %s -tf-tpu-resource-read-for-write -tf-device-mark-input-output-aliases | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @overwrite
// CHECK-NEXT: [[OLD:%[0-9]+]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf_device.cluster_func"(%arg1, [[OLD]]) <{func = @pair_with_reads}>
func.func @overwrite(%v: !var, %x: !f) {
  %new:2 = "tf_device.cluster_func"(%x) {func = @pair} : (!f) -> (!f, !f)
  "tf.AssignVariableOp"(%v, %new#1) : (!var, !f) -> ()
  return
}

// CHECK-LABEL: func @handle_comes_later
// CHECK-NEXT: "tf_device.cluster_func"(%arg0) <{func = @pair}>
func.func @handle_comes_later(%x: !f) {
  %new:2 = "tf_device.cluster_func"(%x) {func = @pair} : (!f) -> (!f, !f)
  %v = "tf.VarHandleOp"() {shared_name = "late"} : () -> !var
  "tf.AssignVariableOp"(%v, %new#1) : (!var, !f) -> ()
  return
}

// CHECK: func private @pair(%arg0: tensor<f32>) ->
// CHECK: func private @pair_with_reads(%arg0: tensor<f32>, %arg1: tensor<f32> {tf.aliasing_output = 1 : i64})
func.func private @pair(%x: !f) -> (!f, !f) {
  return %x, %x : !f, !f
}
