// RUN: tfx-opt %s -tf-xla-inline-device-ops --check-strict | FileCheck %s

// CHECK-LABEL: func.func @nested(
// CHECK-NEXT: %[[NEGATED:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: %[[SIZE:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.Abs"(%[[NEGATED]])
// CHECK: return %[[SIZE]], %[[NEGATED]]
func.func @nested(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %both:2 = "tf_device.cluster"() ({
    %y = "tf_device.cluster"() ({
      %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %negated : tensor<f32>
    }) : () -> tensor<f32>
    %z = "tf_device.launch"() ({
      %size = "tf.Abs"(%y) : (tensor<f32>) -> tensor<f32>
      tf_device.return %size : tensor<f32>
    }) {device = "/device:CPU:0"} : () -> tensor<f32>
    tf_device.return %z, %y : tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  return %both#0, %both#1 : tensor<f32>, tensor<f32>
}
