// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-xla-validate-inputs -tf-xla-cluster-formation | FileCheck %s

// CHECK-LABEL: func @serve
// CHECK-NEXT: "tf.PartitionedCall"
func.func @serve() attributes {tf.entry_function = {}} {
  "tf.PartitionedCall"() {f = @wrapper} : () -> ()
  return
}

// CHECK-LABEL: func private @wrapper() attributes {tf._noinline = true}
// CHECK-NEXT: "tf_device.cluster"
// CHECK: {_cluster_outlined_function_name = "kernel", _xla_compile_device_type = "GPU", allow_soft_placement = true, device = "/gpu:1"}
func.func private @wrapper() {
  "tf.PartitionedCall"() {f = @kernel, _xla_compile_device_type = "GPU", device = "/gpu:1"} : () -> ()
  return
}

// CHECK-LABEL: func private @kernel() {
// CHECK-NEXT: "tf.PartitionedCall"
func.func private @kernel() {
  "tf.PartitionedCall"() {f = @kernel, _xla_compile_device_type = "GPU"} : () -> ()
  return
}

// -----

// expected-error @+1 {{expects no nested calls of entry functions}}
func.func @again() attributes {tf.entry_function = {}} {
  "tf.PartitionedCall"() {f = @again} : () -> ()
  return
}

// -----

// expected-error @+1 {{does not support top-level compilation marker}}
func.func @init() attributes {tf.entry_function = {inputs = ""}, _xla_compile_device_type = "GPU"} {
  return
}
