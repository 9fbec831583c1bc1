// RUN: tfx-opt %s -tf-lift-island-only-graphs --check-semantics | FileCheck %s

// CHECK-LABEL: func @plain
// CHECK-NEXT: %[[ABS:.*]] = "tf.Abs"(%arg0)
// CHECK-NEXT: return %[[ABS]]

// CHECK-LABEL: func @branching
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.Switch
// CHECK-NEXT: tf_executor.Merge
func.func @plain(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %abs:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %abs#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
func.func @branching(%x: tensor<f32>, %flag: tensor<i1>) -> tensor<f32> {
  %y = tf_executor.graph {
    %no, %yes, %switched = tf_executor.Switch %x, %flag : tensor<f32>
    %either, %index, %merged = tf_executor.Merge %no, %yes : tensor<f32>
    tf_executor.fetch %either : tensor<f32>
  }
  return %y : tensor<f32>
}
