// RUN: tfx-opt %s -quant-insert-restore-op -quant-insert-restore-op -quant-insert-save-op -quant-remove-var-init-by-const --safe | FileCheck %s
// RUN: tfx-opt %s -quant-remove-var-init-by-const --safe --check-semantics | FileCheck %s --check-prefix SAFE
// RUN: tfx-opt %s -quant-remove-var-init-by-const 2>&1 | FileCheck %s --check-prefix HAZARD
// RUN: not tfx-opt %s -quant-insert-save-op -quant-insert-save-op 2>&1 | FileCheck %s --check-prefix TWICE

// One name in two containers makes two keys. "steps" changes after its constant is assigned, so it is not saved.
// CHECK: func @restore(%[[PATH:.*]]: tensor<!tf_type.string> {tf_saved_model.index_path = ["__tf_file_prefix"]}, %{{.*}} {tf_saved_model.bound_input = @file})
// CHECK-NEXT: %[[FIRST:.*]] = "tf.VarHandleOp"() <{container = "a"
// CHECK-NEXT: %[[SECOND:.*]] = "tf.VarHandleOp"() <{container = "b"
// CHECK-NEXT: dense<5>
// CHECK-NEXT: shared_name = "steps"
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: tf.AssignAddVariableOp
// CHECK-NEXT: dense<["w", "w_1"]>
// CHECK-NEXT: dense<"">
// CHECK-NEXT: %[[SAVED:.*]]:2 = "tf.RestoreV2"(%[[PATH]], {{.*}} -> (tensor<2xi32>, tensor<?xi32>)
// CHECK-NEXT: "tf.AssignVariableOp"(%[[FIRST]], %[[SAVED]]#0)
// CHECK-NEXT: "tf.AssignVariableOp"(%[[SECOND]], %[[SAVED]]#1)
// CHECK-NEXT: return
// CHECK: func private @tf_quant__save
// CHECK-NEXT: container = "a"
// CHECK-NEXT: container = "b"
// CHECK: dense<["w", "w_1"]>
// CHECK: "tf.SaveV2"(%arg0, {{.*}} tensor<2xi32>, tensor<?xi32>) -> ()
// SAFE-COUNT-3: tf.AssignVariableOp
// HAZARD: warning: the variable 'w' is left without a value
// TWICE: error: the module already has a @tf_quant__save
!pair = tensor<!tf_type.resource<tensor<2xi32>>>
!list = tensor<!tf_type.resource<tensor<?xi32>>>
!count = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "file", filename = "assets/file"} : () -> ()
  func.func @restore(%file: tensor<!tf_type.string> {tf_saved_model.bound_input = @file})
      attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %value = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
    %first = "tf.VarHandleOp"() {container = "a", shared_name = "w"} : () -> !pair
    %second = "tf.VarHandleOp"() {container = "b", shared_name = "w"} : () -> !list
    "tf.AssignVariableOp"(%first, %value) : (!pair, tensor<2xi32>) -> ()
    "tf.AssignVariableOp"(%second, %value) : (!list, tensor<2xi32>) -> ()
    %five = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
    %steps = "tf.VarHandleOp"() {shared_name = "steps"} : () -> !count
    "tf.AssignVariableOp"(%steps, %five) : (!count, tensor<i32>) -> ()
    "tf.AssignAddVariableOp"(%steps, %five) : (!count, tensor<i32>) -> ()
    return
  }
}
