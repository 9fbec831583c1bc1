// RUN: rm -rf %t && mkdir -p %t/model && printf 'ant\nbee\ncat\n' > %t/model/words.txt
// RUN: tfx-opt %s -tf-executor-to-tfrt-pipeline=saved-model-dir=%t/model -o %t/model/model.bef
// RUN: tfx-run %t/model/model.bef | FileCheck %s
// RUN: mkdir %t/other && cp %t/model/model.bef %t/other/elsewhere.bef
// RUN: not tfx-run %t/other/elsewhere.bef 2>&1 | FileCheck %s --check-prefix=OUTSIDE

// CHECK: out0 tensor<i64> 2
// OUTSIDE: error: runtime error: 'tf.InitializeTableFromTextFileV2' op {{.*}}words.txt
!table = tensor<!tf_type.resource>
!text = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
  func.func @init(%path: !text {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["init"]} {
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"} : () -> !table
    "tf.InitializeTableFromTextFileV2"(%table, %path) {key_index = -2, value_index = -1} : (!table, !text) -> ()
    return
  }
  func.func @find() -> (tensor<i64> {tf_saved_model.index_path = ["id"]}) attributes {tf_saved_model.exported_names = ["find"]} {
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"} : () -> !table
    %word = "tf.Const"() {value = dense<"cat"> : !text} : () -> !text
    %default = "tf.Const"() {value = dense<-1> : tensor<i64>} : () -> tensor<i64>
    %0 = "tf.LookupTableFindV2"(%table, %word, %default) : (!table, !text, tensor<i64>) -> tensor<i64>
    return %0 : tensor<i64>
  }
}
