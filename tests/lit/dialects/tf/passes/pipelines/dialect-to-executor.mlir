// RUN: tfx-opt %s -tf-dialect-to-executor-v1 | FileCheck %s --check-prefixes=CHECK,V1
// RUN: tfx-opt %s -tf-dialect-to-executor-v2 | FileCheck %s --check-prefixes=CHECK,V2

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK: [[ADD:%[a-z_0-9]+]] = tf_executor.island {
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %arg2) {device = "/GPU:0"}
// CHECK: [[SUB:%[a-z_0-9]+]] = tf_executor.island([[ADD]]) wraps "tf.AssignSubVariableOp"(%arg0
// CHECK: [[SET:%[a-z_0-9]+]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1
// V1: [[ALL:%[a-z_0-9]+]] = tf_executor.island([[SUB]], [[SET]]) wraps "tf.NoOp"
// V1: tf_executor.fetch [[ALL]] :
// V2: tf_executor.fetch [[SUB]], [[SET]] :
func.func @update(%v: !var, %w: !var, %x: !f) {
  "tf_device.launch"() ({
    "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
    tf_device.return
  }) {device = "/GPU:0"} : () -> ()
  "tf.AssignSubVariableOp"(%v, %x) : (!var, !f) -> ()
  "tf.AssignVariableOp"(%w, %x) : (!var, !f) -> ()
  return
}
