// RUN: tfx-opt %s -tf-saved-model-lift-variables-test | FileCheck %s --check-prefix LIFT
// RUN: tfx-opt %s -tf-saved-model-lift-variables-test=import-variables-as-dense-resources | FileCheck %s --check-prefix BLOB
// RUN: not tfx-opt %s -tf-saved-model-lift-variables-invalid-session-test 2>&1 | FileCheck %s --check-prefix NONE
// RUN: tfx-opt %s -tf-saved-model-mark-initialized-variables-test | FileCheck %s --check-prefix MARK
// RUN: tfx-opt %s -tf-saved-model-mark-initialized-variables-invalid-session-test 2>&1 | FileCheck %s --check-prefix UNMARKED
// RUN: tfx-opt %s -tf-saved-model-initialize-variables-in-session-init | FileCheck %s --check-prefix INIT
// RUN: tfx-opt %s -tf-freeze-variables-test-pass | FileCheck %s --check-prefix FREEZE
// RUN: tfx-opt %s -tf-init-text-file-to-import-saved-model-test | FileCheck %s --check-prefix WORDS
// RUN: not tfx-opt %s -tf-init-text-file-to-import-test 2>&1 | FileCheck %s --check-prefix ABSENT

// A call needs the type that the argument had.
// LIFT: sym_name = "dense/bias", type = tensor<50xf32>
// LIFT: func @serve(%arg0: tensor<!tf_type.resource<tensor<50xf32>>> {tf_saved_model.bound_input = @"dense/bias"})
// LIFT: "tf.Cast"(%arg0)
// BLOB: dense_elements_f32: "0x04000000{{(00)+}}"
// NONE: error: 'builtin.module' op no session provided
// MARK: "var2"}> {_is_initialized = true}
// MARK: "var3"}> {_is_initialized = false}
// UNMARKED: warning: there is no session
// INIT: func @SessionInitializerFunction
// INIT-NEXT: "var2"
// INIT-NEXT: arith.constant dense<> : tensor<0xf32>
// INIT-NEXT: tf.AssignVariableOp
// INIT-NEXT: return
// FREEZE: func @serve
// FREEZE-NEXT: "var3"
// FREEZE-NEXT: dense<> : tensor<0xf32>
// WORDS: dense<["apple", "banana", "grape"]>
// ABSENT: failed to open vocabulary file (tokens.txt)
!handle = tensor<!tf_type.resource<tensor<?xf32>>>
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  func.func @serve(%bias: !handle {tf.resource_name = "dense/bias"}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %set = "tf.VarHandleOp"() {shared_name = "var2"} : () -> !handle
    %unset = "tf.VarHandleOp"() {shared_name = "var3"} : () -> !handle
    %x = "tf.ReadVariableOp"(%set) : (!handle) -> tensor<?xf32>
    %y = "tf.ReadVariableOp"(%unset) : (!handle) -> tensor<?xf32>
    func.call @fill(%bias) : (!handle) -> ()
    return
  }
  func.func private @fill(%bias: !handle) {
    %file = "tf.Const"() {value = dense<"tokens.txt"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"} : () -> tensor<!tf_type.resource>
    "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
    return
  }
}
