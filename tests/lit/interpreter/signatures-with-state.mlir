// Signatures are called again and again in one session, also once they are fetches of one graph.
// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-save-inputs %t.npz --check-semantics -wrong-add-to-assign 2>&1 | FileCheck %s --check-prefix=REPEATED
// REPEATED: error: the pass 'wrong-add-to-assign' changed what @count computes: after calls of @count, result #0 is 1.0 instead of 2.0

// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-save-inputs %t.npz --check-semantics -quant-insert-main-function -wrong-add-to-assign 2>&1 | FileCheck %s --check-prefix=REPEATED

// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-save-inputs %t.npz --check-semantics -quant-insert-main-function -tf-dialect-to-executor-v2 -wrong-wait-for-all 2>&1 | FileCheck %s --check-prefix=TANGLED
// TANGLED: error: the pass 'wrong-wait-for-all' changed what @{{.*}} computes:

// RUN: tfx-opt %s --check-strict -quant-insert-main-function -tf-dialect-to-executor-v2 -quant-merge-initializer-function-ops-to-main -quant-merge-duplicate-resource-ops -o %t.pb 2>&1 | FileCheck %s --check-prefix=RIGHT
// RIGHT: note: @count kept its results
// RIGHT: note: @scale kept its results
// RIGHT: gives the results of @count, @scale

!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "calls"} : () -> !handle
    %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
    "tf.AssignVariableOp"(%v, %zero) : (!handle, tensor<f32>) -> ()
    return
  }
  func.func @count() -> (tensor<f32> {tf_saved_model.index_path = ["n"]})
      attributes {tf_saved_model.exported_names = ["count"], tf.entry_function = {inputs = "", outputs = "n:0"}} {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "calls"} : () -> !handle
    %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    "tf.AssignAddVariableOp"(%v, %one) : (!handle, tensor<f32>) -> ()
    %n = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    return %n : tensor<f32>
  }
  func.func @scale(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["scale"], tf.entry_function = {inputs = "x:0", outputs = "y:0"}} {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "calls"} : () -> !handle
    %n = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    %y = "tf.Mul"(%x, %n) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
