// RUN: tfx-opt %s -tf-saved-model-arrange-initializers --split-input-file --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tf-export-saved-model --split-input-file --check-semantics | FileCheck %s --check-prefix GRAPHS

// A second assignment, and all that follows it, runs before the rest of the init op.
!v = tensor<!tf_type.resource<tensor<i32>>>
// CHECK-LABEL: module @reassigned
// CHECK: func @restore
// CHECK-NEXT: shared_name = "a"
// CHECK-NEXT: dense<1>
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: return
// CHECK: func @init
// CHECK: dense<2>
// CHECK-NEXT: tf.AssignVariableOp
// CHECK: tf.AssignAddVariableOp
// GRAPHS-LABEL: module @reassigned
// GRAPHS: func @get
// GRAPHS-NEXT: tf_executor.graph
module @reassigned attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init, @restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["r"], tf_saved_model.initializer_type = "restore_op"} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignVariableOp"(%a, %one) : (!v, tensor<i32>) -> ()
    "tf.AssignVariableOp"(%a, %two) : (!v, tensor<i32>) -> ()
    return
  }
  func.func @init() attributes {tf_saved_model.exported_names = ["i"], tf_saved_model.initializer_type = "init_op"} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %ten = "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignAddVariableOp"(%a, %ten) : (!v, tensor<i32>) -> ()
    return
  }
  func.func @get() -> (tensor<i32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["get"]} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %y = "tf.ReadVariableOp"(%a) : (!v) -> tensor<i32>
    return %y : tensor<i32>
  }
}

// -----

// Initializers without a type become one, in their order.
!v = tensor<!tf_type.resource<tensor<i32>>>
// CHECK-LABEL: module @untyped
// CHECK: initializers = [@second]
// CHECK-NOT: func @first
// CHECK: initializer_type = "init_op"
// CHECK: tf.AssignVariableOp
// CHECK: tf.AssignSubVariableOp
module @untyped attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@first, @second]} : () -> ()
  func.func @first() attributes {tf_saved_model.exported_names = ["first"]} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignVariableOp"(%a, %one) : (!v, tensor<i32>) -> ()
    return
  }
  func.func @second() attributes {tf_saved_model.exported_names = ["second"]} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %ten = "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignSubVariableOp"(%a, %ten) : (!v, tensor<i32>) -> ()
    return
  }
  func.func @get() -> (tensor<i32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["get"]} {
    %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !v
    %y = "tf.ReadVariableOp"(%a) : (!v) -> tensor<i32>
    return %y : tensor<i32>
  }
}

// -----

!path = tensor<!tf_type.string>
// CHECK-LABEL: module @asset
// CHECK: func @init_func_init_op(%[[PATH:.*]]: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
// CHECK-NEXT: %[[HANDLE:.*]] = "tf.VarHandleOp"
// CHECK-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %[[PATH]])
// CHECK: func @where()
// CHECK-NEXT: shared_name = "path_of_assets/words.txt"
// CHECK-NEXT: tf.ReadVariableOp
module @asset attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  func.func @where(%path: !path {tf_saved_model.bound_input = @words}) -> (!path {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["where"]} {
    return %path : !path
  }
}
