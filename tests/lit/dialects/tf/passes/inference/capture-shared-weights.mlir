// RUN: tfx-opt %s -tf-capture-shared-weights=above-bytes=4 -tf-region-control-flow-to-functional --check-semantics | FileCheck %s

!pair = tensor<2xf32>

// CHECK-NOT: dense<[2.0
// CHECK: dense<[4.0
// CHECK-NOT: dense<[2.0
// CHECK-LABEL: func @main
// CHECK-NEXT: %[[SHARED:.*]] = "tf.Const"() <{value = dense<[2.0
// CHECK-NEXT: %[[PASSED:.*]] = "tf.Identity"(%[[SHARED]])
// CHECK: "tf.If"(%arg0, %arg1, %[[PASSED]])
func.func @main(%which: tensor<i1>, %x: !pair) -> !pair {
  %shared = "tf.Const"() {value = dense<[2.0, 3.0]> : !pair} : () -> !pair
  %own = "tf.Const"() {value = dense<[4.0, 5.0]> : !pair} : () -> !pair
  %y = "tf.IfRegion"(%which) ({
    %0 = "tf.Mul"(%x, %shared) : (!pair, !pair) -> !pair
    "tf.Yield"(%0) : (!pair) -> ()
  }, {
    %0 = "tf.AddV2"(%x, %shared) : (!pair, !pair) -> !pair
    %1 = "tf.Mul"(%0, %own) : (!pair, !pair) -> !pair
    "tf.Yield"(%1) : (!pair) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !pair
  return %y : !pair
}
