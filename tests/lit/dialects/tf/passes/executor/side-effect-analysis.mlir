// RUN: tfx-opt %s -tf-test-side-effect-analysis=explain 2>&1 >/dev/null | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK: remark: ID: 0
// CHECK: remark: Successors: {1}
// CHECK: remark: Predecessors: {0}
// CHECK: remark: After 0: tf.AssignVariableOp writes argument 0 of @swap after tf.ReadVariableOp reads argument 0 of @swap
// CHECK: remark: Sinks: {1}
func.func @swap(%v: !var, %x: !f) -> !f {
  %old = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  return %old : !f
}
