// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-semantics --check-save-inputs %t.npz -symbol-dce -wrong-swap-operands -cse 2>&1 | FileCheck %s --check-prefix=SWAP
// RUN: tfx-run %s --inputs %t.npz | FileCheck %s --check-prefix=REPLAY
// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-semantics --check-save-inputs %t.npz -wrong-drop-write 2>&1 | FileCheck %s --check-prefix=WRITE
// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-semantics --check-save-inputs %t.npz -wrong-drop-control-edges 2>&1 | FileCheck %s --check-prefix=EDGE
// RUN: tfx-opt %s --check-semantics -tf-executor-island-coarsening -canonicalize 2>&1 | FileCheck %s --check-prefix=RIGHT

// SWAP: error: the pass 'wrong-swap-operands' changed what @main computes: result #0 is
// SWAP: hint: the inputs are saved in {{.*}}.npz
// REPLAY: out0 tensor<f32>
// REPLAY: in1 tensor<f32>
// WRITE: error: the pass 'wrong-drop-write' changed what @main computes: the variable 'in1' is
// EDGE: error: the pass 'wrong-drop-control-edges' changed what @main computes: it now has a race: in another order, result #0 is
// EDGE: note: nothing orders this node
// EDGE-NEXT: tf.ReadVariableOp
// EDGE: note: before this one
// EDGE-NEXT: tf.AssignVariableOp
// RIGHT: note: @main kept its results through 2 of 2 passes, on 3 sets of inputs, within 0.0001

!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<f32>, %v: !handle) -> tensor<f32> {
  %result = tf_executor.graph {
    %old, %read = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    %written = tf_executor.island(%read) wraps "tf.AssignVariableOp"(%v, %x) : (!handle, tensor<f32>) -> ()
    %change, %done = tf_executor.island wraps "tf.Sub"(%x, %old) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %change, %written : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}
