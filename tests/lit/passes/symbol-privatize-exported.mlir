// RUN: not tfx-opt %s -symbol-privatize=exclude=serve 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: tfx-opt %s -symbol-privatize=exclude=serve,train,reset | FileCheck %s

// REFUSED: error: cannot make @train private: its SavedModel exports it, by 'tf_saved_model.exported_names'
// REFUSED: give the option exclude=serve,train,reset
module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.asset"{{.*}}sym_visibility = "private"
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
  // CHECK: func.func @serve
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} { return }
  func.func @train() attributes {tf_saved_model.exported_names = ["train"]} { return }
  func.func @reset() attributes {tf_saved_model.exported_names = ["reset"]} { return }
}
