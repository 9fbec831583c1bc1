// RUN: tfx-opt %s -tf-tpu-bridge -o %t.pbtxt
// RUN: FileCheck %s < %t.pbtxt

// One compilation serves both replicas.
// CHECK: op: "_TPUCompileMlir"
// CHECK-NOT: op: "_TPUCompileMlir"
// CHECK: op: "TPUExecute"
// CHECK: device: "/device:TPU:0"
// CHECK: op: "TPUExecute"
// CHECK: device: "/device:TPU:1"
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%x0: tensor<f32>, %x1: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
    "tf.TPUReplicateMetadata"() {num_replicas = 2, num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, _tpu_replicate = "step"} : () -> ()
    %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %y = "tf.Neg"(%x) {_tpu_replicate = "step"} : (tensor<f32>) -> tensor<f32>
    %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return %ys#0, %ys#1 : tensor<f32>, tensor<f32>
  }
}
