// RUN: tfx-opt %s -tf-tpu-host-computation-expansion -tf-mark-ops-for-outside-compilation --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: "tf.Cast"(%arg0) {_xla_outside_compilation = ""}
// CHECK-NEXT: "tf.Identity"(%arg0) :
// CHECK-NEXT: "tf.MakeList"(%{{.*}}) {_xla_outside_compilation = "auto0"}
// CHECK-NEXT: "tf.TensorListLength"(%{{.*}}) {_xla_outside_compilation = "auto"}
// CHECK-NEXT: "tf.Identity"(%arg1) {_xla_outside_compilation = "auto1"}
// CHECK-NEXT: "tf.Neg"(%{{.*}}) :
func.func @soft(%x: tensor<f32>, %text: tensor<!tf_type.string>) {
  "tf_device.cluster"() ({
    %for_host = "tf.Cast"(%x) : (tensor<f32>) -> tensor<i32>
    %for_both = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    %list = "tf.MakeList"(%for_host, %for_both) {_xla_outside_compilation = "0"} : (tensor<i32>, tensor<f32>) -> tensor<!tf_type.variant>
    %length = "tf.TensorListLength"(%list) : (tensor<!tf_type.variant>) -> tensor<i32>
    %copy = "tf.Identity"(%text) : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
    %negated = "tf.Neg"(%for_both) : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// -----

func.func @strict() {
  "tf_device.cluster"() ({
    "tf.Marked"() {_xla_outside_compilation = "0"} : () -> ()
    // expected-error@+1 {{'tf.Unmarked' op isn't compilable for TPU device}}
    "tf.Unmarked"() : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
