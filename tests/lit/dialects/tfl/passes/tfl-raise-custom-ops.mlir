// RUN: tfx-opt %s -tfl-raise-custom-ops -tfl-raise-custom-ops | FileCheck %s
// RUN: tfx-opt %s -tfl-raise-custom-ops=test-raise-tf-targets=tf.Neg -canonicalize | FileCheck %s --check-prefix=NAMED

// CHECK: %[[NEGATED:.*]] = "tf.Neg"
// CHECK-NEXT: %[[PAIR:.*]]:2 = "tfl.custom_tf"(%arg0, %[[NEGATED]]) ({
// CHECK-NEXT: ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
// CHECK-NEXT: "tf.Denoise"(%arg1, %arg2) {strength = 3 : i64}
// CHECK-NEXT: "tfl.yield"
// CHECK-NEXT: }) {strength = 3 : i64}
// CHECK-NEXT: return %[[PAIR]]#1
// NAMED: "tfl.custom_tf"(%cst)
// NAMED: "tf.Neg"(%arg1)
// NAMED-NOT: tfl.custom_tf
// NAMED: "tf.Denoise"(%arg0,
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %negated = "tf.Neg"(%one) : (tensor<f32>) -> tensor<f32>
  %y:2 = "tf.Denoise"(%x, %negated) {strength = 3 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %y#1 : tensor<f32>
}
