// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-device-convert-launch-func-to-tf-call -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg1) {{.*}}f = @sine}> {device = "/device:GPU:0"}
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0, %[[Y]]) {{.*}}f = @store}> {device = "/device:CPU:0"}
func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  %y = "tf_device.launch_func"(%x) {device = "/device:GPU:0", func = @sine} : (tensor<f32>) -> tensor<f32>
  "tf_device.launch_func"(%v, %y) {device = "/device:CPU:0", func = @store} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @sine(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @store(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// -----

func.func @main() {
  // expected-error@below {{refers to an undefined function: @missing}}
  "tf_device.launch_func"() {device = "/device:CPU:0", func = @missing} : () -> ()
  return
}

// -----

func.func @main(%x: tensor<f32>) {
  // expected-error@below {{does not match the type of @nothing}}
  "tf_device.launch_func"(%x) {device = "/device:CPU:0", func = @nothing} : (tensor<f32>) -> ()
  return
}
func.func private @nothing()
