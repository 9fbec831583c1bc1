// RUN: tfx-opt %s -tf-freeze-variables --check-semantics | FileCheck %s

!int = tensor<i32>
!handle = tensor<!tf_type.resource<!int>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  // Only the variable that a signature writes is still set.
  // CHECK-LABEL: func @restore
  // CHECK-NEXT: dense<5>
  // CHECK-NEXT: shared_name = "count"
  // CHECK-NEXT: tf.AssignVariableOp
  // CHECK-NEXT: return
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %two = "tf.Const"() {value = dense<2> : !int} : () -> !int
    %three = "tf.Const"() {value = dense<3> : !int} : () -> !int
    %five = "tf.Const"() {value = dense<5> : !int} : () -> !int
    %a = "tf.VarHandleOp"() {shared_name = "a"} : () -> !handle
    %b = "tf.VarHandleOp"() {shared_name = "b"} : () -> !handle
    %step = "tf.VarHandleOp"() {shared_name = "step"} : () -> !handle
    %count = "tf.VarHandleOp"() {shared_name = "count"} : () -> !handle
    "tf.AssignVariableOp"(%a, %two) : (!handle, !int) -> ()
    "tf.AssignVariableOp"(%b, %three) : (!handle, !int) -> ()
    "tf.AssignVariableOp"(%step, %five) : (!handle, !int) -> ()
    "tf.AssignVariableOp"(%count, %five) : (!handle, !int) -> ()
    return
  }

  // A function that takes two variables in turn gets their values.
  // CHECK-LABEL: func @both
  // CHECK-NEXT: %[[A:.*]] = "tf.Const"() <{value = dense<2>
  // CHECK-NEXT: %[[B:.*]] = "tf.Const"() <{value = dense<3>
  // CHECK-NEXT: call @read(%[[A]])
  // CHECK-NEXT: call @read(%[[B]])
  func.func @both() -> (!int {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["both"]} {
    %a = "tf.VarHandleOp"() {shared_name = "a"} : () -> !handle
    %b = "tf.VarHandleOp"() {shared_name = "b"} : () -> !handle
    %x = func.call @read(%a) : (!handle) -> !int
    %y = func.call @read(%b) : (!handle) -> !int
    %z = "tf.Sub"(%x, %y) : (!int, !int) -> !int
    return %z : !int
  }
  func.func private @read(%v: !handle) -> !int {
    %x = "tf.ReadVariableOp"(%v) : (!handle) -> !int
    return %x : !int
  }

  // A loop stops carrying the frozen handle, and keeps the other.
  // CHECK-LABEL: func @run
  // CHECK-NEXT: %[[COUNT:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "count"}>
  // CHECK-NEXT: "tf.While"(%[[COUNT]]) {{.*}} {_read_only_resource_inputs = [], output_shapes = [#tf_type.shape<>]}
  // CHECK-NEXT: dense<5>
  func.func @run() -> (!int {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["run"]} {
    %step = "tf.VarHandleOp"() {shared_name = "step"} : () -> !handle
    %count = "tf.VarHandleOp"() {shared_name = "count"} : () -> !handle
    %out:2 = "tf.While"(%step, %count) {cond = @is_small, body = @add, is_stateless = false, _read_only_resource_inputs = [0],
      output_shapes = [#tf_type.shape<>, #tf_type.shape<>]} : (!handle, !handle) -> (!handle, !handle)
    %x = "tf.ReadVariableOp"(%out#0) : (!handle) -> !int
    %y = "tf.ReadVariableOp"(%out#1) : (!handle) -> !int
    %z = "tf.Mul"(%x, %y) : (!int, !int) -> !int
    return %z : !int
  }
  func.func private @is_small(%step: !handle, %count: !handle) -> tensor<i1> {
    %limit = "tf.Const"() {value = dense<17> : !int} : () -> !int
    %x = "tf.ReadVariableOp"(%count) : (!handle) -> !int
    %less = "tf.Less"(%x, %limit) : (!int, !int) -> tensor<i1>
    return %less : tensor<i1>
  }
  // An island that only passed the handle on stays, for the node that waits for it.
  // CHECK-LABEL: func private @add(%arg0: tensor<!tf_type.resource<tensor<i32>>>) -> tensor<!tf_type.resource<tensor<i32>>>
  // CHECK: wraps "tf.NoOp"
  // CHECK-NEXT: wraps "tf.Const"
  func.func private @add(%step: !handle, %count: !handle) -> (!handle, !handle) {
    %same = tf_executor.graph {
      %alias, %passed = tf_executor.island wraps "tf.Identity"(%step) : (!handle) -> !handle
      %by, %read = tf_executor.island wraps "tf.ReadVariableOp"(%alias) : (!handle) -> !int
      %added = tf_executor.island(%passed) wraps "tf.AssignAddVariableOp"(%count, %by) : (!handle, !int) -> ()
      tf_executor.fetch %alias, %added : !handle, !tf_executor.control
    }
    return %same, %count : !handle, !handle
  }
}
