// RUN: tfx-opt %s -tf-executor-graph-pruning | FileCheck %s

// A session that fetches y would not run the check, nor ask for the labels.
// CHECK-LABEL: @main
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.fetch
func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %y = tf_executor.graph {
    %labels:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<f32>
    %checked:2 = tf_executor.island wraps "tf.CheckNumerics"(%labels#0) {message = "labels"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %x : tensor<f32>
  }
  return %y : tensor<f32>
}

// CHECK-LABEL: @library_function
// CHECK: "tf.CheckNumerics"
func.func @library_function(%x: tensor<f32>) {
  tf_executor.graph {
    %checked:2 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = "x"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}
