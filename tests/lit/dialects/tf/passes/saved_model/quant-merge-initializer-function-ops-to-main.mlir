// RUN: tfx-opt %s -quant-merge-initializer-function-ops-to-main --split-input-file --verify-diagnostics --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// Restoring comes first, whatever the list says, and a bound input stays last.
// CHECK: initializers = []
// CHECK-NOT: func @fill
// CHECK: func @main(%arg0: {{[^%]*}}["prefix"]{{[^%]*}}%arg1: {{[^%]*}}@words{{.*}}inputs = "restore_op_0:0,init_op_0:0"
// CHECK: %[[LOADED:.*]] = tf_executor.island wraps "tf.Load"(%arg0)
// CHECK-NEXT: %[[FIRST:.*]] = tf_executor.island(%[[LOADED]]) wraps "tf.NoOp"() : () -> () loc("restore_op_load")
// CHECK-NEXT: %[[FILLED:.*]] = tf_executor.island wraps "tf.Fill2"(%arg1)
// CHECK-NEXT: %[[SECOND:.*]] = tf_executor.island(%[[FILLED]]) wraps "tf.NoOp"() : () -> () loc("init_op_fill")
// CHECK-NEXT: tf_executor.fetch %[[FIRST]], %[[SECOND]] :
!path = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@fill, @load]} : () -> ()
  "tf_saved_model.asset"() {filename = "assets/words", sym_name = "words"} : () -> ()
  func.func @fill(%words: !path {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["fill"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.Fill2"(%words) : (!path) -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @load(%prefix: !path {tf_saved_model.index_path = ["prefix"]}) attributes {tf_saved_model.exported_names = ["load"], tf_saved_model.initializer_type = "restore_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.Load"(%prefix) : (!path) -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @main() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["serve"]} {
    tf_executor.graph {}
    return
  }
}

// -----

// expected-error@+1 {{Validation on initializer functions failed}}
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@plain]} : () -> ()
  // expected-error@+1 {{not a single tf_executor.graph}}
  func.func @plain() attributes {tf_saved_model.exported_names = ["plain"], tf_saved_model.initializer_type = "init_op"} {
    "tf.Effect"() : () -> ()
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["serve"]} {
    tf_executor.graph {}
    return
  }
}
