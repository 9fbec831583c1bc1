// RUN: tfx-opt %s -tf-canonicalize-compile-and-replicate-attributes --split-input-file | FileCheck %s
// RUN: tfx-opt %s -tf-canonicalize-compile-and-replicate-attributes -tf-convert-to-legacy-compile-and-replicate-attributes --split-input-file --verify-diagnostics | FileCheck %s --check-prefix=BACK

// CHECK: "tf.NoOp"() {_replication_info = "step", _xla_compile_device_type = "TPU"} :
// CHECK-NEXT: "tf.NoOp"() :
// BACK: "tf.NoOp"() {_tpu_replicate = "step"} :
func.func @replicated() {
  "tf.NoOp"() {_tpu_replicate = "step"} : () -> ()
  "tf.NoOp"() {_XlaMustCompile = false} : () -> ()
  return
}

// -----

// CHECK: {_xla_compile_device_type = "GPU", device = "GPU:1"}
func.func @compiled_only() {
  // expected-error@+1 {{is expected to have either both or none of}}
  "tf.NoOp"() {_XlaMustCompile = true, device = "GPU:1"} : () -> ()
  return
}
