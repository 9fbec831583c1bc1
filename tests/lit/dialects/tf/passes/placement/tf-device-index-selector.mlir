// RUN: tfx-opt %s -tf-device-index-selector 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: tfx-opt %s -tf-device-index-selector --safe | FileCheck %s --check-prefix=SAFE

// CHECK-LABEL: func @chooses
// CHECK-NEXT: %[[DEFAULT:.*]] = arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: "tf.Case"(%[[DEFAULT]], %arg0)
// SAFE-NOT: arith.constant
// SAFE: func private @same
func.func @chooses(%x: tensor<i32>) -> tensor<i32> {
  // WARNING: warning: the default branch is taken in place of that for the device
  %index = "tf.DeviceIndex"() {device_names = ["GPU"]} : () -> tensor<i32>
  %y = "tf.Case"(%index, %x) {branches = [@same, @same], is_stateless = true} : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}

// CHECK-LABEL: func @is_also_data
// CHECK-NEXT: "tf.DeviceIndex"
func.func @is_also_data() -> tensor<i32> {
  %index = "tf.DeviceIndex"() {device_names = ["GPU"]} : () -> tensor<i32>
  %y = "tf.Case"(%index, %index) {branches = [@same, @same], is_stateless = true} : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}

func.func private @same(%x: tensor<i32>) -> tensor<i32> {
  return %x : tensor<i32>
}
