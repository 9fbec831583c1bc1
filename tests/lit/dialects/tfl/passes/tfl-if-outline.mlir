// RUN: tfx-opt %s -tfl-if-outline -tfl-if-outline --check-semantics | FileCheck %s

// CHECK: func.call @tfl.if_then(%arg1, %arg2)
// CHECK: func.call @tfl.if_else(%arg1, %arg2)
// CHECK-LABEL: func.func private @tfl.if_then(
// CHECK-NEXT: tfl.add %arg0, %arg0
// CHECK-LABEL: func.func private @tfl.if_else(
// CHECK-NEXT: return %arg1
// CHECK-NOT: func.func
func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %chosen = "tfl.if"(%flag) ({
    %twice = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%twice) : (tensor<2xf32>) -> ()
  }, {
    "tfl.yield"(%y) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return %chosen : tensor<2xf32>
}
