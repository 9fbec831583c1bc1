// RUN: tfx-opt %s -tf-device-constant-sinking -tf-device-cluster-outlining -tf-device-launch-outlining | FileCheck %s

!f = tensor<f32>

// CHECK-LABEL: func @step
// CHECK-NEXT: %[[SHARED:.*]] = "tf.Const"() <{value = dense<3.0
// CHECK-NEXT: %[[Y:.*]] = "tf_device.cluster_func"(%arg0) <{func = @step_0}> {topology = "ring"}
// CHECK-NEXT: "tf_device.launch_func"(%[[Y]], %[[SHARED]]) <{device = "host", func = @_func}>
// CHECK: func private @step_0(%arg0: tensor<f32>)
// CHECK-NEXT: %[[THREE:.*]] = "tf.Const"() <{value = dense<3.0
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"() <{value = dense<2.0
// CHECK-NEXT: "tf.ClipByValue"(%arg0, %[[TWO]], %[[THREE]])
// CHECK: func private @_func(
// CHECK-NEXT: "tf.Pow"(%arg0, %arg1)
func.func @step(%x: !f) -> !f {
  %only_inside = "tf.Const"() {value = dense<2.0> : !f} : () -> !f
  %shared = "tf.Const"() {value = dense<3.0> : !f} : () -> !f
  %y = "tf_device.cluster"() ({
    %clipped = "tf.ClipByValue"(%x, %only_inside, %shared) : (!f, !f, !f) -> !f
    tf_device.return %clipped : !f
  }) {_cluster_outlined_function_name = "step", topology = "ring"} : () -> !f
  %z = "tf_device.launch"() ({
    %power = "tf.Pow"(%y, %shared) : (!f, !f) -> !f
    tf_device.return %power : !f
  }) {device = "host"} : () -> !f
  return %z : !f
}
