// RUN: rm -rf %t && mkdir -p %t/good/assets %t/gap/assets %t/short/assets %t/folder/assets/colours.txt
// RUN: %python -c "open(r'%t/good/assets/colours.txt', 'wb').write(b'red\ngreen\r\nblue\nblack')"
// RUN: %python -c "open(r'%t/gap/assets/colours.txt', 'wb').write(b'red\n\nblue\n')"
// RUN: %python -c "open(r'%t/short/assets/colours.txt', 'wb').write(b'red\n')"
// RUN: tfx-opt %s -tf-init-text-file-to-import=tf-saved-model-dir=%t/good -o %t/out.mlir
// RUN: FileCheck %s < %t/out.mlir
// RUN: tfx-run %t/out.mlir --entry number_of_green | FileCheck %s --check-prefix RESULT
// RUN: not tfx-opt %s -tf-init-text-file-to-import=tf-saved-model-dir=%t/gap 2>&1 | FileCheck %s --check-prefix GAP
// RUN: not tfx-opt %s -tf-init-text-file-to-import=tf-saved-model-dir=%t/short 2>&1 | FileCheck %s --check-prefix SHORT
// RUN: not tfx-opt %s -tf-init-text-file-to-import=tf-saved-model-dir=%t/folder 2>&1 | FileCheck %s --check-prefix FOLDER

// Only the last part of the name counts.
// CHECK-LABEL: func @number_of_green
// CHECK-DAG: dense<["red", "green", "blue"]>
// CHECK-DAG: dense<[700, 701, 702]>
// CHECK: tf.LookupTableImportV2
// RESULT: 701
// GAP: error: {{.*}} finds that line 2 of '{{.*}}colours.txt' is empty
// SHORT: error: {{.*}} needs 3 lines, but '{{.*}}colours.txt' has 1
// FOLDER: error: {{.*}} it is not a regular file
!text = tensor<!tf_type.string>
!table = tensor<!tf_type.resource>
func.func @number_of_green() -> tensor<i64> {
  %file = "tf.Const"() {value = dense<"../elsewhere/colours.txt"> : !text} : () -> !text
  %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "colours"} : () -> !table
  "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1, offset = 700, vocab_size = 3} : (!table, !text) -> ()
  %key = "tf.Const"() {value = dense<"green"> : !text} : () -> !text
  %none = "tf.Const"() {value = dense<-1> : tensor<i64>} : () -> tensor<i64>
  %number = "tf.LookupTableFindV2"(%table, %key, %none) : (!table, !text, tensor<i64>) -> tensor<i64>
  return %number : tensor<i64>
}

// CHECK-LABEL: func @keys_are_numbers
// CHECK: tf.InitializeTableFromTextFileV2
func.func @keys_are_numbers() {
  %file = "tf.Const"() {value = dense<"colours.txt"> : !text} : () -> !text
  %table = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "ids"} : () -> !table
  "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1} : (!table, !text) -> ()
  return
}

// The name may pass through a variable, until something else may have written that.
// CHECK-LABEL: func @through_variable
// CHECK: tf.LookupTableImportV2
// CHECK: tf.InitializeTableFromTextFileV2
func.func @through_variable(%unknown: !table, %other: !text) {
  %file = "tf.Const"() {value = dense<"colours.txt"> : !text} : () -> !text
  %path = "tf.VarHandleOp"() {shared_name = "path"} : () -> tensor<!tf_type.resource<!text>>
  "tf.AssignVariableOp"(%path, %file) : (tensor<!tf_type.resource<!text>>, !text) -> ()
  %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"} : () -> !table
  %first = "tf.ReadVariableOp"(%path) : (tensor<!tf_type.resource<!text>>) -> !text
  "tf.InitializeTableFromTextFileV2"(%table, %first) {key_index = -2, value_index = -1} : (!table, !text) -> ()
  "tf.AssignVariableOp"(%unknown, %other) : (!table, !text) -> ()
  %second = "tf.ReadVariableOp"(%path) : (tensor<!tf_type.resource<!text>>) -> !text
  "tf.InitializeTableFromTextFileV2"(%table, %second) {key_index = -2, value_index = -1} : (!table, !text) -> ()
  return
}
