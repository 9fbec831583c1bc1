// RUN: tfx-opt %s -tf-saved-model-remove-vars-in-session-initializer --safe --split-input-file | FileCheck %s
// RUN: tfx-opt %s -tf-saved-model-remove-vars-in-session-initializer --split-input-file 2>&1 | FileCheck %s --check-prefix HAZARD

// The constant that only the assignment used goes. The one that is also printed stays.
// CHECK-LABEL: module @lifted
// CHECK: func @init
// CHECK-NEXT: dense<"ready">
// CHECK-NEXT: tf.PrintV2
// CHECK-NEXT: return
!text = tensor<!tf_type.string>
module @lifted attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %word = "tf.Const"() {value = dense<"ready"> : !text} : () -> !text
    %end = "tf.Const"() {value = dense<"!"> : !text} : () -> !text
    %joined = "tf.Add"(%word, %end) : (!text, !text) -> !text
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<!text>>
    "tf.AssignVariableOp"(%v, %joined) : (tensor<!tf_type.resource<!text>>, !text) -> ()
    "tf.PrintV2"(%word) : (!text) -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @printed
// CHECK: tf.PrintV2
// HAZARD: warning: an initializer loses this 'tf.PrintV2'
!text = tensor<!tf_type.string>
module @printed attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<!text>>
    %word = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<!text>>) -> !text
    "tf.PrintV2"(%word) : (!text) -> ()
    return
  }
}
