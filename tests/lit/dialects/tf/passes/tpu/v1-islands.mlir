// RUN: tfx-opt %s -tf-executor-tpu-v1-island-coarsening --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tfx-opt %s -tf-executor-tpu-v1-island-coarsening -tf-executor-tpu-v1-island-outlining --split-input-file --verify-diagnostics | FileCheck %s --check-prefix=OUT
// RUN: tfx-opt %s -tf-executor-tpu-v1-island-coarsening -tf-executor-tpu-v1-island-outlining -tf-executor-tpu-v1-island-inlining --split-input-file --verify-diagnostics | FileCheck %s

// The merged island waits for all that its ops waited for.
// CHECK: %[[READY:.*]] = tf_executor.island wraps "tf.Prepare"
// CHECK-NEXT: tf_executor.island(%[[READY]]) {
// CHECK-NEXT: "tf.TPUReplicatedInput"(%arg0)
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: "tf.Apply"
// CHECK-NEXT: tf_executor.yield
// CHECK: func private @shared
// CHECK-NOT: module @

// A function that the host calls too is copied, not moved.
// OUT: "tf.PartitionedCall"(%arg0) {{.*}} f = @_tpu_v1_compat_outlined::@_tpu_v1_compat_outlined_func0
// OUT: func private @shared
// OUT: module @_tpu_v1_compat_outlined {
// OUT-NEXT: func nested @_tpu_v1_compat_outlined_func0
// OUT: func private @shared
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %in:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (tensor<f32>) -> tensor<f32>
    %y:2 = tf_executor.island wraps "tf.Neg"(%in#0) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    %ready = tf_executor.island wraps "tf.Prepare"() {f = @shared} : () -> ()
    %z:2 = tf_executor.island(%ready) wraps "tf.Apply"(%y#0) {f = @shared, _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %z#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
func.func private @shared()

// -----

func.func @through_the_host(%x: tensor<f32>) {
  // expected-error@+1 {{the TPU cluster likely contains a cycle with non-TPU operations}}
  tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Neg"(%x) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    %b:2 = tf_executor.island wraps "tf.Abs"(%a#0) : (tensor<f32>) -> tensor<f32>
    %c:2 = tf_executor.island wraps "tf.Exp"(%b#0) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  }
  return
}
