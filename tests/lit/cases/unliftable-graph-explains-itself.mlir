// A graph from an old `tf.cond` cannot be lifted out of the executor dialect, and the error does not say why.
// The error names the first op in the way, gives its line, and says that this is v1 control flow.
// RUN: not tfx-opt %s --tf-executor-to-functional-conversion 2>&1 | FileCheck %s

// CHECK-DAG: Switch
// CHECK-DAG: {{[vV]1}}

func.func @choose(%x: tensor<f32>, %flag: tensor<i1>) -> tensor<f32> {
  %out = tf_executor.graph {
    %copy:2 = tf_executor.island wraps "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    // CHECK-DAG: .mlir:12:
    %no, %yes, %c0 = tf_executor.Switch %copy#0, %flag : tensor<f32>
    %neg:2 = tf_executor.island wraps "tf.Neg"(%yes) : (tensor<f32>) -> tensor<f32>
    %merged, %index, %c1 = tf_executor.Merge %no, %neg#0 : tensor<f32>
    tf_executor.fetch %merged : tensor<f32>
  }
  return %out : tensor<f32>
}
