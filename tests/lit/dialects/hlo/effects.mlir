// RUN: tfx-opt %s -cse | FileCheck %s

// CHECK-LABEL: func.func @unused
// CHECK-NEXT: stablehlo.custom_call @log
// CHECK-NEXT: stablehlo.rng
// CHECK-NEXT: "stablehlo.case"
// CHECK-NEXT: "stablehlo.outfeed"
// CHECK-NEXT: stablehlo.return
// CHECK-NEXT: })
// CHECK-NEXT: return
func.func @unused(%x: tensor<f32>, %i: tensor<i32>, %shape: tensor<1xi32>, %token: !stablehlo.token) {
  %0 = stablehlo.custom_call @pure(%x) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<f32>) -> tensor<f32>
  %2 = stablehlo.rng %x, %x, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %3 = "stablehlo.case"(%i) ({
    stablehlo.return %x : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  %4 = "stablehlo.case"(%i) ({
    %next = "stablehlo.outfeed"(%x, %token) : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
    stablehlo.return %x : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}
