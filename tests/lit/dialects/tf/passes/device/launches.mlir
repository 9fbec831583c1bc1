// RUN: tfx-opt %s -tf-launch-to-device-attribute --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tfx-opt %s -tf-launch-to-device-attribute -tf-device-attribute-to-launch --split-input-file --verify-diagnostics | FileCheck %s --check-prefix=BACK

// CHECK-LABEL: func @only_tf_ops_are_placed
// CHECK-NEXT: arith.constant dense
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %cst) {device = "/device:GPU:1"}
// CHECK-NEXT: return %[[SUM]]
// BACK: arith.constant
// BACK-NEXT: %[[LAUNCH:.*]] = "tf_device.launch"() <{device = "/device:GPU:1"}>
// BACK-NEXT: "tf.AddV2"(%arg0, %cst) :
// BACK: return %[[LAUNCH]]
func.func @only_tf_ops_are_placed(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.launch"() ({
    %one = arith.constant dense<1.0> : tensor<f32>
    %sum = "tf.AddV2"(%x, %one) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %sum : tensor<f32>
  }) {device = "/device:GPU:1"} : () -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @two_places() {
  // expected-error@+1 {{conflicting 'device' attribute, got 'there' but expected 'here'}}
  "tf_device.launch"() ({
    "tf.NoOp"() {device = "there"} : () -> ()
    tf_device.return
  }) {device = "here"} : () -> ()
  return
}
