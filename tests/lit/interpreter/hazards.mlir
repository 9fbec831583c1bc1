// The two miscompiles that are kept because TensorFlow has them. The check reports both.
// RUN: not tfx-opt %s --check-semantics --check-save-inputs %t.npz -tf-executor-island-coarsening 2>&1 | FileCheck %s --check-prefix=COARSEN
// RUN: not tfx-opt %s --check-semantics --check-save-inputs %t.npz -canonicalize 2>&1 | FileCheck %s --check-prefix=CALL

// COARSEN: error: the pass 'tf-executor-island-coarsening' changed what @live_op_joins_dead_island computes
func.func @live_op_joins_dead_island(%x: tensor<f32>, %flag: tensor<i1>) -> (tensor<f32>, tensor<f32>) {
  %results:2 = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %flag : tensor<f32>
    %always, %c1 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
    %sum, %c2 = tf_executor.island wraps "tf.AddV2"(%always, %yes) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %either, %index, %c3 = tf_executor.Merge %no, %sum : tensor<f32>
    tf_executor.fetch %either, %always : tensor<f32>, tensor<f32>
  }
  return %results#0, %results#1 : tensor<f32>, tensor<f32>
}

// CALL: error: the pass 'canonicalize' changed what @unused_pure_call computes: the variable 'in1' is
func.func @unused_pure_call(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.PartitionedCall"(%x, %v) {f = @store} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}

func.func private @store(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
