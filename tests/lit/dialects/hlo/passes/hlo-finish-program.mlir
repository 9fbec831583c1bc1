// RUN: tfx-opt %s --split-input-file --hlo-finish-program --check-semantics | FileCheck %s

// CHECK: module {
// CHECK-NEXT: func @main(%arg0: tensor<2xf32>) -> tensor<2xf32> {
module attributes {tf.versions = {producer = 1 : i32}} {
  func.func @main(%x: tensor<2xf32> {tf._user_specified_name = "x"}) -> tensor<2xf32> {
    %0 = stablehlo.tanh %x : tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}

// -----

// StableHLO's refinement would fold the first sum into a constant of unknown size, which is invalid.
// CHECK-LABEL: func @sizes_that_follow(
// CHECK: stablehlo.add {{.*}} : tensor<2xi32>
// CHECK-NEXT: stablehlo.add {{.*}} : (tensor<2xi32>, tensor<?xi32>) -> tensor<?xi32>
func.func @sizes_that_follow(%x: tensor<?xi32>) -> tensor<?xi32> {
  %zeros = stablehlo.constant dense<0> : tensor<2xi32>
  %steps = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
  %0 = stablehlo.add %zeros, %steps : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  %1 = stablehlo.add %0, %x : tensor<?xi32>
  return %1 : tensor<?xi32>
}
