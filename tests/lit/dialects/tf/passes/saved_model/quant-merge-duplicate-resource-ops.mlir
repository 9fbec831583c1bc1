// RUN: tfx-opt %s -quant-merge-duplicate-resource-ops --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: %[[W:.*]], %[[READY:.*]] = tf_executor.island wraps "tf.VarHandleOp"() <{container = "", shared_name = "w"}>
// CHECK-NEXT: %[[OTHER:.*]], %{{.*}} = tf_executor.island wraps "tf.VarHandleOp"() <{container = "other"
// CHECK-NEXT: %[[LATE:.*]], %{{.*}} = tf_executor.island(%[[READY]]) wraps "tf.VarHandleOp"
// CHECK-NEXT: tf_executor.island(%[[READY]]) wraps "tf.Use"(%[[W]], %[[OTHER]], %[[LATE]])
!handle = tensor<!tf_type.resource<tensor<i8>>>
func.func @same_container_and_name() {
  tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "w"} : () -> !handle
    %b:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "w"} : () -> !handle
    %c:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "other", shared_name = "w"} : () -> !handle
    %d:2 = tf_executor.island(%a#1) wraps "tf.VarHandleOp"() {container = "", shared_name = "w"} : () -> !handle
    %e = tf_executor.island(%b#1) wraps "tf.Use"(%b#0, %c#0, %d#0) : (!handle, !handle, !handle) -> ()
  }
  return
}

// -----

func.func @conflict() {
  tf_executor.graph {
    // expected-note@+1 {{the other op is here}}
    %a:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> tensor<!tf_type.resource<tensor<i8>>>
    // expected-error@+1 {{same `shared_name` but different type}}
    %b:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "w"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  }
  return
}
