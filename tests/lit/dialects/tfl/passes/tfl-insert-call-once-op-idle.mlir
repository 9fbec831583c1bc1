// RUN: tfx-opt %s -tfl-insert-call-once-op --check-semantics | FileCheck %s

// CHECK: initializers = []
// CHECK-NEXT: func.func @serve(
// CHECK-NEXT: return
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@idle]} : () -> ()
  func.func @idle() attributes {tf_saved_model.exported_names = ["idle"]} {
    return
  }
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
}
