// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tpu-cluster-formation | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func @packed_mirrored_and_a_host_read
// CHECK-NEXT: "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> :
// CHECK-NEXT: %[[ALL:.*]]:2 = tf_device.replicate([%arg1, %arg2] as %[[X:.*]]: tensor<f32>, %arg0 as %[[V:.*]]: tensor<!tf_type.resource<tensor<f32>>>) {_mirrored_variable_indices = [1], n = 2 : i32}
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"(%[[V]], %[[X]]) :
// CHECK-NEXT: "tf.Mul"(%[[X]], %cst) {device = "/device:TPU_REPLICATED_CORE:0"}
// CHECK: }) {_replication_info = "step", _xla_compile_device_type = "TPU", topology = "ring"}
// CHECK: %[[READ:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: return %[[ALL]]#1, %[[READ]]
func.func @packed_mirrored_and_a_host_read(%v: !var, %x0: !f, %x1: !f) -> (!f, !f) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2, topology = "ring"} : () -> ()
  %one = "tf.Const"() {_replication_info = "step", _xla_compile_device_type = "TPU", value = dense<1.0> : !f} : () -> !f
  %each = "tf.TPUReplicatedInput"(%v) {is_packed = true, is_mirrored_variable = true} : (!var) -> !var
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (!f, !f) -> !f
  "tf.AssignVariableOp"(%each, %x) {_replication_info = "step", _xla_compile_device_type = "TPU", device = "/device:TPU:0"} : (!var, !f) -> ()
  %read = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %y = "tf.Mul"(%x, %one) {_replication_info = "step", _xla_compile_device_type = "TPU", device = "/device:TPU_REPLICATED_CORE:0"} : (!f, !f) -> !f
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (!f) -> (!f, !f)
  return %ys#1, %read : !f, !f
}

// CHECK-LABEL: func @split_inside_a_branch
// CHECK-NEXT: "tf.IfRegion"
// CHECK-NEXT: %[[ALL:.*]]:4 = tf_device.replicate
// CHECK: "tf.TPUPartitionedOutputV2"
// CHECK: "tf.Yield"(%[[ALL]]#2, %[[ALL]]#1)
func.func @split_inside_a_branch(%flag: tensor<i1>, %x: !f) {
  %r:2 = "tf.IfRegion"(%flag) ({
    "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2, num_cores_per_replica = 2} : () -> ()
    %y = "tf.Exp"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (!f) -> !f
    %ys:2 = "tf.TPUReplicatedOutput"(%y) : (!f) -> (!f, !f)
    %copy = "tf.Identity"(%ys#0) : (!f) -> !f
    %first:2 = "tf.TPUPartitionedOutputV2"(%copy) {partition_dims = []} : (!f) -> (!f, !f)
    %second:2 = "tf.TPUPartitionedOutputV2"(%ys#1) {partition_dims = []} : (!f) -> (!f, !f)
    "tf.Yield"(%first#1, %second#0) : (!f, !f) -> ()
  }, {
    "tf.Yield"(%x, %x) : (!f, !f) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> (!f, !f)
  return
}

// -----

func.func @two_descriptions() {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", num_replicas = 1} : () -> ()
  // expected-error @+1 {{multiple TPUReplicateMetadata ops with the same '_replication_info' attribute 'step'}}
  "tf.TPUReplicateMetadata"() {_replication_info = "step", num_replicas = 2} : () -> ()
  return
}

// -----

func.func @no_cluster(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{is expected to have no uses, but 'func.return' uses it}}
  %each = "tf.TPUReplicatedInput"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %each : tensor<f32>
}
