// RUN: tfx-opt %s -tf-extract-tpu-copy-with-dynamic-shape-op --check-strict | FileCheck %s

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  // CHECK-LABEL: func.func @returned_with_other_values(
  // CHECK-NEXT: %[[HOST:.*]]:2 = "tf_device.launch"() <{device = "/device:CPU:0"}>
  // CHECK: %[[TPU:.*]] = "tf_device.launch"() <{device = "/device:TPU:0"}>
  // CHECK-NEXT: "tf.TPUCopyWithDynamicShape"(%[[HOST]]#1, %arg1)
  // CHECK: return %[[TPU]], %[[HOST]]#0
  func.func @returned_with_other_values(%ids: tensor<4xi32>, %used: tensor<i32>) -> (tensor<4xi32>, tensor<4xi32>) {
    %both:2 = "tf_device.launch"() ({
      %positive = "tf.Abs"(%ids) : (tensor<4xi32>) -> tensor<4xi32>
      %copy = "tf.TPUCopyWithDynamicShape"(%positive, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
      %negative = "tf.Neg"(%positive) : (tensor<4xi32>) -> tensor<4xi32>
      tf_device.return %copy, %negative : tensor<4xi32>, tensor<4xi32>
    }) {device = "/device:CPU:0"} : () -> (tensor<4xi32>, tensor<4xi32>)
    return %both#0, %both#1 : tensor<4xi32>, tensor<4xi32>
  }

  // CHECK-LABEL: func.func @used_on_the_host(
  // CHECK-NOT: /device:TPU:0
  func.func @used_on_the_host(%ids: tensor<4xi32>, %used: tensor<i32>) -> tensor<4xi32> {
    %x = "tf_device.launch"() ({
      %copy = "tf.TPUCopyWithDynamicShape"(%ids, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
      %negative = "tf.Neg"(%copy) : (tensor<4xi32>) -> tensor<4xi32>
      tf_device.return %negative : tensor<4xi32>
    }) {device = "/device:CPU:0"} : () -> tensor<4xi32>
    return %x : tensor<4xi32>
  }
}
