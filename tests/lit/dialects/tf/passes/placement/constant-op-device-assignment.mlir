// RUN: tfx-opt %s -constant-op-device-assignment --check-semantics | FileCheck %s

// CHECK-LABEL: func @one_copy_for_each_device
// CHECK-NEXT: %[[GPU:.*]] = "tf.Const"{{.*}}GPU
// CHECK-NEXT: %[[CPU:.*]] = "tf.Const"{{.*}}CPU
// CHECK-NEXT: %[[OWN:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<f32>}> :
// CHECK-NEXT: "tf.Mul"(%arg0, %[[GPU]])
// CHECK-NEXT: "tf.Sub"(%0, %[[CPU]])
// CHECK-NEXT: "tf.Sub"(%1, %[[GPU]])
// CHECK-NEXT: return %2, %[[OWN]] :
func.func @one_copy_for_each_device(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.Mul"(%x, %two) {device = "/device:GPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %b = "tf.Sub"(%a, %two) {device = "/device:CPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %c = "tf.Sub"(%b, %two) {device = "/device:GPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %c, %two : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @already_placed
// CHECK-NEXT: "tf.Const"{{.*}}CPU
// CHECK-NEXT: "tf.Sin"
func.func @already_placed() -> tensor<f32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>, device = "/device:CPU:0"} : () -> tensor<f32>
  %y = "tf.Sin"(%two) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
