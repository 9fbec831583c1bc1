// RUN: tfx-opt %s -tf-parallel-execute-to-islands | FileCheck %s --check-prefix=WHOLE
// RUN: tfx-opt %s -tf-parallel-execute-to-islands=legacy-graph-export=false | FileCheck %s --check-prefix=SPLIT

// WHOLE: %[[LEFT:.*]] = tf_executor.island {
// WHOLE-NEXT: "tf.One"
// WHOLE-NEXT: "tf.Two"
// WHOLE: %[[RIGHT:.*]] = tf_executor.island {
// WHOLE-NEXT: "tf.Three"
// WHOLE: %[[JOIN:.*]] = tf_executor.island(%[[LEFT]], %[[RIGHT]])
// WHOLE: tf_executor.island(%[[JOIN]]) wraps "tf.After"

// What waited for the whole waits for every piece of a branch.
// SPLIT: %[[ONE:.*]] = tf_executor.island wraps "tf.One"() {_parallel_execution_ids = "r1:3,p0:0"}
// SPLIT: %[[TWO:.*]] = tf_executor.island wraps "tf.Two"() {_parallel_execution_ids = "r1:3,p0:0"}
// SPLIT: %[[THREE:.*]] = tf_executor.island {
// SPLIT-NEXT: "tf.Three"() {_parallel_execution_ids = "r1:3,p0:1"}
// SPLIT: tf_executor.island(%[[ONE]], %[[TWO]], %[[THREE]])
func.func @joined() {
  tf_executor.graph {
    %both = tf_executor.island wraps "tf_device.parallel_execute"() ({
      "tf.One"() : () -> ()
      "tf.Two"() : () -> ()
      tf_device.return
    }, {
      "tf.Three"() : () -> ()
      tf_device.return
    }) {_parallel_execution_ids = "r1:3"} : () -> ()
    %after = tf_executor.island(%both) wraps "tf.After"() : () -> ()
  }
  return
}
