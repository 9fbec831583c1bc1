// RUN: tfx-opt %s -tf-extract-head-tail-outside-compilation --split-input-file --verify-diagnostics | FileCheck %s

// The write must stay between the device's two reads.
// CHECK: %[[HEAD:.*]] = "tf_device.launch"() <{device = "/job:w/task:0/device:CPU:0"}>
// CHECK-NEXT: "tf.Abs"(%arg0) :
// CHECK: %[[DEVICE:.*]] = "tf_device.cluster"
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[HEAD]]) {{.*}}_xla_outside_compilation = "0"
// CHECK: %[[TAIL:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.Exp"(%[[DEVICE]]) :
// CHECK: return %[[HEAD]], %[[TAIL]]
module attributes {tf.devices = ["/job:w/task:0/device:TPU_SYSTEM:0", "/job:w/task:0/device:TPU:0"]} {
  func.func @both_ends(%x: tensor<f32>, %variable: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
    %results:2 = "tf_device.cluster"() ({
      %head = "tf.Abs"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %old = "tf.ReadVariableOp"(%variable) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
      "tf.AssignVariableOp"(%variable, %head) {_xla_outside_compilation = "0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      %new = "tf.ReadVariableOp"(%variable) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
      %tail = "tf.Exp"(%new) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      tf_device.return %head, %tail : tensor<f32>, tensor<f32>
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> (tensor<f32>, tensor<f32>)
    return %results#0, %results#1 : tensor<f32>, tensor<f32>
  }
}

// -----

module attributes {tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  func.func @bad_topology() {
    // expected-error@+1 {{failed to parse 'topology' attribute}}
    "tf_device.cluster"() ({
      "tf.Record"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {num_cores_per_replica = 1, topology = "\FF", device_assignment = []} : () -> ()
    return
  }
}
