// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tpu-sharding-identification | FileCheck %s

!v = tensor<8xf32>
!f = tensor<f32>

// The vector reaches its sharding through a product, which the scalar is only broadcast into.
// CHECK-LABEL: func @spmd
// CHECK-NEXT: input_sharding_configuration = ["{devices=[2]<=[2]}", "", "{devices=[2]1,0}"]
// CHECK-SAME: output_sharding_configuration = ["{devices=[2]<=[2]}", "{devices=[2]1,0}"]
func.func @spmd(%x: !v, %s: !f) {
  %r:2 = "tf_device.cluster_func"(%x, %s, %x) {func = @scaled, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (!v, !f, !v) -> (!v, !v)
  return
}
func.func private @scaled(%x: !v, %s: !f, %state: !v {tf.aliasing_output = 1}) -> (!v, !v) {
  %product = "tf.Mul"(%x, %s) : (!v, !f) -> !v
  %halves = "tf.XlaSharding"(%product) {_XlaSharding = "{devices=[2]0,1}", _XlaShardingV2 = "{devices=[2]<=[2]}"} : (!v) -> !v
  %y = "tf.Tanh"(%halves) : (!v) -> !v
  %new = "tf.Opaque"(%state) {_XlaSharding = "{devices=[2]1,0}"} : (!v) -> !v
  return %y, %new : !v, !v
}

// CHECK-LABEL: func @pinned
// CHECK-NEXT: input_sharding_configuration = ["\08\01\1A\01\01\22\01\01"]
// CHECK-NEXT: input_sharding_configuration = ["\08\01\1A\01\01\22\01\00"]
// CHECK-SAME: use_spmd_for_xla_partitioning = false
func.func @pinned(%x: !f) {
  "tf_device.cluster_func"(%x) {func = @on_second_core, num_cores_per_replica = 2} : (!f) -> ()
  "tf_device.cluster_func"(%x) {func = @on_second_core, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (!f) -> ()
  return
}
func.func private @on_second_core(%x: !f) {
  "tf.Use"(%x) {device = "/device:TPU_REPLICATED_CORE:1"} : (!f) -> ()
  return
}

// -----

func.func @no_such_core(%x: tensor<f32>) {
  "tf_device.cluster_func"(%x) {func = @far_away, num_cores_per_replica = 2} : (tensor<f32>) -> ()
  return
}
func.func private @far_away(%x: tensor<f32>) {
  // expected-error @+1 {{is placed on core 7, but num_cores_per_replica is 2}}
  "tf.Use"(%x) {device = "/device:TPU_REPLICATED_CORE:7"} : (tensor<f32>) -> ()
  return
}

// -----

func.func @nothing_to_call() {
  // expected-error @+1 {{must call a function that has a body}}
  "tf_device.cluster_func"() {func = @elsewhere, num_cores_per_replica = 1} : () -> ()
  return
}
func.func private @elsewhere()
