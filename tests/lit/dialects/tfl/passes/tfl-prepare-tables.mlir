// RUN: rm -rf %t && mkdir -p %t/model/assets && printf 'cat\ndog\n' > %t/model/assets/words.txt
// RUN: cp %s %t/model/in.mlir && tfx-opt %t/model/in.mlir -tfl-prepare-tables --check-semantics | FileCheck %s
// RUN: cp %t/model/assets/words.txt %t/words.txt && sed 's|"assets/words|"../words|' %s > %t/model/outside.mlir
// RUN: not tfx-opt %t/model/outside.mlir -tfl-prepare-tables 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: sed 's|key_index = -2|key_index = 0|' %s > %t/model/columns.mlir
// RUN: not tfx-opt %t/model/columns.mlir -tfl-prepare-tables 2>&1 | FileCheck %s --check-prefix=COLUMNS
// RUN: not tfx-opt %s -tfl-insert-call-once-op 2>&1 | FileCheck %s --check-prefix=UNREAD

// CHECK-NOT: tf_saved_model.asset
// CHECK-LABEL: func.func @init()
// CHECK: dense<["cat", "dog"]>
// CHECK-NOT: tf.AssignVariableOp
// CHECK: "tf.LookupTableImportV2"
// CHECK-LABEL: func.func @find(
// CHECK: "tf.LookupTableFindV2"{{.*}} -> tensor<3xi64>
// OUTSIDE: error: {{.*}} it is not in the model's folder
// COLUMNS: error: {{.*}} needs the asset 'assets/words.txt', but a TFLite model has none
// UNREAD: error: {{.*}} is an initializer with arguments
!text = tensor<!tf_type.string>
!table = tensor<!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "words"} : () -> ()
  func.func @init(%file: !text {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["init"]} {
    %kept = "tf.VarHandleOp"() {shared_name = "path"} : () -> tensor<!tf_type.resource<!text>>
    "tf.AssignVariableOp"(%kept, %file) : (tensor<!tf_type.resource<!text>>, !text) -> ()
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "ids"} : () -> !table
    "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1} : (!table, !text) -> ()
    return
  }
  func.func @find() -> (tensor<*xi64> {tf_saved_model.index_path = ["ids"]}) attributes {tf_saved_model.exported_names = ["find"]} {
    %words = arith.constant dense<["dog", "eel", "cat"]> : tensor<3x!tf_type.string>
    %none = arith.constant dense<-1> : tensor<i64>
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "ids"} : () -> !table
    %ids = "tf.LookupTableFindV2"(%table, %words, %none) : (!table, tensor<3x!tf_type.string>, tensor<i64>) -> tensor<*xi64>
    return %ids : tensor<*xi64>
  }
}
