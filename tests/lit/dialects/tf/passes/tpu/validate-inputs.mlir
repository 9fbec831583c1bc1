// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tpu-validate-inputs -o %t

!f = tensor<f32>
!s = tensor<!tf_type.string>

// Every fault is reported, and each once.
func.func @many_faults(%x: !f) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "step", num_replicas = 3} : () -> ()
    // expected-error @+1 {{number of inputs inconsistent. num_replicas=3 no. of inputs=2}}
    %in:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x, %x) : (!f, !f) -> !f
    %a:2 = tf_executor.island wraps "tf.Exp"(%in#0) {_tpu_replicate = "step"} : (!f) -> !f
    // expected-error @+1 {{Can't be both xla and non-xla}}
    %b:2 = tf_executor.island wraps "tf.AsString"(%in#0) {_tpu_replicate = "step"} : (!f) -> !s
    %host:2 = tf_executor.island wraps "tf.AsString"(%in#0) {_tpu_replicate = "step", _xla_outside_compilation = "0"} : (!f) -> !s
    // expected-error @+1 {{Parent op tf.Exp with cluster = step has successor cluster op tf.Cos with cluster = other}}
    %c:2 = tf_executor.island wraps "tf.Cos"(%a#0) {_tpu_replicate = "other"} : (!f) -> !f
    // expected-warning @+1 {{has successor as non cluster op tf.Sin}}
    %d:2 = tf_executor.island wraps "tf.Sin"(%a#0) : (!f) -> !f
    // expected-error @+1 {{invalid sharding device 5 for num_cores_per_replica = 1}}
    %e:2 = tf_executor.island wraps "tf.Tan"(%x) {_tpu_replicate = "step", _XlaSharding = "\08\01\22\01\05"} : (!f) -> !f
    // expected-error @+1 {{found a single-core TPU graph}}
    %g:2 = tf_executor.island wraps "tf.Abs"(%x) {_xla_compile_device_type = "TPU"} : (!f) -> !f
    tf_executor.fetch
  }
  return
}
