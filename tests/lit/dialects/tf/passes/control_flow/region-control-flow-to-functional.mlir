// RUN: tfx-opt %s -tf-region-control-flow-to-functional | FileCheck %s

// A capture is carried round the loop; a constant is copied. The names come from the location.
// CHECK: func private @grow_body(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"
// CHECK-NEXT: %[[NEXT:.*]] = "tf.Mul"(%arg0, %[[TWO]])
// CHECK-NEXT: return %[[NEXT]], %arg1
// CHECK: func private @grow_cond(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: "tf.Less"(%arg0, %arg1)
// CHECK: %[[LOOP:.*]]:2 = "tf.While"(%arg0, %arg1) <{body = @grow_body, cond = @grow_cond
// CHECK-NEXT: return %[[LOOP]]#0
func.func @captures(%start: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %end = "tf.WhileRegion"(%start) ({
  ^bb0(%x: tensor<f32>):
    %is_small = "tf.Less"(%x, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%is_small) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: tensor<f32>):
    %doubled = "tf.Mul"(%x, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%doubled) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>) -> tensor<f32> loc("grow")
  return %end : tensor<f32>
}
