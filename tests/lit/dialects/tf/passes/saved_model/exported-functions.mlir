// RUN: tfx-opt %s -tf-saved-model-dedup-bound-input-binding-pass -tf-saved-model-add-functions-for-exported-names --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tf-saved-model-convert-session-initializer-to-function | FileCheck %s --check-prefix CONVERT
// RUN: tfx-opt %s -tf-saved-model-convert-session-initializer-to-function -tf-strip-saved-module-metadata | FileCheck %s --check-prefix STRIP
// RUN: not tfx-opt %s -tf-strip-saved-module-metadata 2>&1 | FileCheck %s --check-prefix EARLY

// CHECK: func @get(%arg0: {{[^,]*}} {tf_saved_model.bound_input = @v}) -> {{.*}}exported_names = ["get"]
// CHECK-NEXT: call @get_internal_1(%arg0)
// CHECK: func @fetch(
// CHECK-NEXT: call @get_internal_1(%arg0)
// CHECK: func private @get_internal_1(%arg0: tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32> {
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)

// The variables are restored first, whatever the order of the list.
// CONVERT: func @session_initializer(%arg0: tensor<i32> {tf_saved_model.index_path = ["start"]}, %arg1: {{[^,]*}} {tf_saved_model.bound_input = @v})
// CONVERT-NEXT: call @restore(%arg1)
// CONVERT-NEXT: call @init(%arg0, %arg1)

// STRIP: module {
// STRIP-NEXT: sym_name = "v"
// STRIP-NOT: tf_saved_model
// EARLY: error: the initializer @restore would never run
!int = tensor<i32>
!handle = tensor<!tf_type.resource<!int>>
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = !int, value = dense<4> : !int, tf_saved_model.exported_names = ["v"]} : () -> ()
  "tf_saved_model.session_initializer"() {initializers = [@init, @restore]} : () -> ()
  func.func @init(%start: !int {tf_saved_model.index_path = ["start"]}, %v: !handle {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["init"], tf_saved_model.initializer_type = "init_op"} {
    "tf.AssignAddVariableOp"(%v, %start) : (!handle, !int) -> ()
    return
  }
  func.func @restore(%v: !handle {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    return
  }
  func.func @get(%a: !handle {tf_saved_model.bound_input = @v}, %b: !handle {tf_saved_model.bound_input = @v}) -> (!int {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["get", "fetch"]} {
    %x = "tf.ReadVariableOp"(%a) : (!handle) -> !int
    %y = "tf.ReadVariableOp"(%b) : (!handle) -> !int
    %z = "tf.Mul"(%x, %y) : (!int, !int) -> !int
    return %z : !int
  }
  func.func private @get_internal() {
    return
  }
}
