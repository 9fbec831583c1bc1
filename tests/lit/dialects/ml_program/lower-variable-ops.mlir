// RUN: tfx-opt %s -tf-saved-model-lower-variable-ops-to-mlprogram --safe --check-semantics 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix SAID < %t

// CHECK: module
// CHECK-NEXT: ml_program.global public mutable @vars.given : tensor<i32>
// CHECK-NEXT: ml_program.global public mutable @vars.box.last(dense<0> : tensor<i32>) : tensor<i32>
// CHECK-NEXT: func @step
// CHECK: %[[GIVEN:.*]] = ml_program.global_load @vars.given
// CHECK-NEXT: ml_program.global_store @vars.box.last = %[[GIVEN]]
// CHECK-NEXT: tf.AssignAddVariableOp
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: tf.AssignVariableOp
// SAID: warning: the variable 'sum' is not lowered: this op does more than read or assign it
// SAID: @step kept its results
!int = tensor<i32>
!handle = tensor<!tf_type.resource<!int>>
!any = tensor<!tf_type.resource<tensor<*xi32>>>
module attributes {tf_saved_model.semantics} {
  func.func @step() -> (!int {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["step"]} {
    %given = "tf.VarHandleOp"() {shared_name = "given"} : () -> !handle
    %last = "tf.VarHandleOp"() {container = "box", shared_name = "last"} : () -> !handle
    %sum = "tf.VarHandleOp"() {shared_name = "sum"} : () -> !handle
    %sum_again = "tf.VarHandleOp"() {shared_name = "sum"} : () -> !handle
    %exact = "tf.VarHandleOp"() {shared_name = "loose"} : () -> !handle
    %loose = "tf.VarHandleOp"() {shared_name = "loose"} : () -> !any
    %x = "tf.ReadVariableOp"(%given) : (!handle) -> !int
    "tf.AssignVariableOp"(%last, %x) : (!handle, !int) -> ()
    "tf.AssignAddVariableOp"(%sum, %x) : (!handle, !int) -> ()
    %y = "tf.ReadVariableOp"(%sum_again) : (!handle) -> !int
    "tf.AssignVariableOp"(%loose, %y) : (!any, !int) -> ()
    return %y : !int
  }
}
