// RUN: tfx-opt %s -unfold-large-splat-constant --check-semantics | FileCheck %s

// CHECK: %[[SIZES:.*]] = arith.constant dense<[250, 125]> : tensor<2xi64>
// CHECK-NEXT: %[[VALUE:.*]] = arith.constant dense<7> : tensor<i32>
// CHECK-NEXT: "tfl.fill"(%[[SIZES]], %[[VALUE]])
// CHECK-NEXT: dense<7> : tensor<250x124xi32>
// CHECK-NEXT: dense<7> : tensor<500x500xi8>
func.func @main() -> (tensor<250x125xi32>, tensor<250x124xi32>, tensor<500x500xi8>) {
  %large = arith.constant dense<7> : tensor<250x125xi32>
  %small = arith.constant dense<7> : tensor<250x124xi32>
  %bytes = arith.constant dense<7> : tensor<500x500xi8>
  return %large, %small, %bytes : tensor<250x125xi32>, tensor<250x124xi32>, tensor<500x500xi8>
}
