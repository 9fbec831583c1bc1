// RUN: tfx-opt %s -tf-executor-break-up-islands | FileCheck %s

// Only the entry block need be a graph.
// CHECK-LABEL: @graph_then_branch
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.First"
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps "tf.Second"
// CHECK: cf.br
func.func @graph_then_branch() {
  tf_executor.graph {
    %done = tf_executor.island {
      "tf.First"() : () -> ()
      "tf.Second"() : () -> ()
      tf_executor.yield
    }
    tf_executor.fetch %done : !tf_executor.control
  }
  cf.br ^exit
^exit:
  return
}
