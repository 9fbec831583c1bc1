// RUN: tfx-opt %s -tf-saved-model-asset-sinking=saved-model-dir=models/m | FileCheck %s --check-prefix SINK
// RUN: tfx-opt %s -tf-saved-model-freeze-assets 2>&1 | FileCheck %s --check-prefix FREEZE
// RUN: tfx-opt %s -tf-saved-model-freeze-assets=saved-model-dir=models/m --safe | FileCheck %s --check-prefix SAFE

// SINK-NOT: sym_name = "words"
// SINK: sym_name = "notes"
// SINK: func @init()
// SINK-NEXT: dense<"models/m/assets/words.txt"> : tensor<!tf_type.string>
// SINK-NEXT: dense<"models/m/assets/notes.txt">
// SINK: func @where(%arg0

// FREEZE: warning: a table's file name becomes a vector
// FREEZE: func @init(%{{[^,]*}} {tf_saved_model.bound_input = @notes})
// FREEZE-NEXT: dense<"assets/words.txt"> : tensor<1x!tf_type.string>
// SAFE: dense<"models/m/assets/words.txt"> : tensor<!tf_type.string>
!text = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  "tf_saved_model.asset"() {sym_name = "notes", filename = "assets/notes.txt"} : () -> ()
  func.func @init(%words: !text {tf_saved_model.bound_input = @words}, %notes: !text {tf_saved_model.bound_input = @notes})
      attributes {tf_saved_model.exported_names = ["init"]} {
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"} : () -> tensor<!tf_type.resource>
    "tf.InitializeTableFromTextFileV2"(%table, %words) {key_index = -2, value_index = -1} : (tensor<!tf_type.resource>, !text) -> ()
    %contents = "tf.ReadFile"(%notes) : (!text) -> !text
    return
  }
  func.func @where(%notes: !text {tf_saved_model.bound_input = @notes}) -> (!text {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["where"]} {
    return %notes : !text
  }
}
