// RUN: tfx-opt %s -tf-dialect-to-executor-v2 | FileCheck %s

// The replicas' copies of one parallel_execute share a name. A later one has its own, and so waits for both branches.
// CHECK-LABEL: @replicated_then_plain
// CHECK: "tf.Left"() {_parallel_execution_ids = "r0:0,p0:0"}
// CHECK: "tf.Right"() {_parallel_execution_ids = "r0:0,p0:1"}
// CHECK: "tf.Left"() {_parallel_execution_ids = "r0:1,p0:0"}
// CHECK: "tf.Right"() {_parallel_execution_ids = "r0:1,p0:1"}
// CHECK: tf_executor.island(%{{[a-z_0-9]+}}, %{{[a-z_0-9]+}}, %{{[a-z_0-9]+}}, %{{[a-z_0-9]+}})
// CHECK: "tf.Up"() {_parallel_execution_ids = "p1:0"}
// CHECK: "tf.Down"() {_parallel_execution_ids = "p1:1"}
func.func @replicated_then_plain() {
  tf_device.replicate {n = 2 : i32} {
    "tf_device.parallel_execute"() ({
      "tf.Left"() : () -> ()
      tf_device.return
    }, {
      "tf.Right"() : () -> ()
      tf_device.return
    }) : () -> ()
    tf_device.return
  }
  "tf_device.parallel_execute"() ({
    "tf.Up"() : () -> ()
    tf_device.return
  }, {
    "tf.Down"() : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
