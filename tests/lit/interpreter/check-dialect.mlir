// RUN: not tfx-translate --interpret --split-input-file %s 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: tfx-opt --split-input-file %s | tfx-opt --split-input-file | FileCheck %s --check-prefix=SYNTAX

// SYNTAX: check.expect_almost_eq_const %{{.*}}, dense<{{.*}}> : tensor<2xf32> {tolerance = 2.500000e-01 : f64}
// SYNTAX: check.expect_close %{{.*}}, %{{.*}}, max_ulp_difference = 2 : tensor<2xf32>, tensor<2xf32>
// CHECK: tensor<2xf32> {
// CHECK-NEXT: [1.000000e+00, nan]
// CHECK-NEXT: }
// CHECK-NEXT: tensor<i1> {true}
func.func @holds() -> (tensor<2xf32>, tensor<i1>) {
  %x = stablehlo.constant dense<[1.0, 0x7FC00000]> : tensor<2xf32>
  %near = stablehlo.constant dense<[0x3F800002, 0x7FC00000]> : tensor<2xf32>
  %yes = stablehlo.constant dense<true> : tensor<i1>
  check.expect_eq %yes, %yes : tensor<i1>
  check.expect_almost_eq %x, %near : tensor<2xf32>
  check.expect_almost_eq_const %x, dense<[1.125, 0x7FC00000]> : tensor<2xf32> {tolerance = 0.25 : f64}
  check.expect_close %x, %near, max_ulp_difference = 2 : tensor<2xf32>, tensor<2xf32>
  return %x, %yes : tensor<2xf32>, tensor<i1>
}

// -----

func.func @differs() {
  %x = stablehlo.iota dim = 1 : tensor<1x2xi32>
  // ERROR: check-dialect.mlir:27:3: error: 'check.expect_eq_const' op has 1 at [0, 1], which is not equal to 0
  check.expect_eq_const %x, dense<0> : tensor<1x2xi32>
  return
}

// -----

func.func @is_not_near() {
  %x = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  // ERROR: error: 'check.expect_almost_eq_const' op has {{.*}} which is not within 0.0001 of
  check.expect_almost_eq_const %x, dense<(1.0, 2.001)> : tensor<complex<f32>>
  return
}

// -----

func.func @is_two_steps_away_across_zero() {
  %x = stablehlo.constant dense<0x0001> : tensor<bf16>
  %y = stablehlo.constant dense<0x8001> : tensor<bf16>
  // ERROR: error: 'check.expect_close' op has {{.*}} which is not within 1 ULPs of
  check.expect_close %x, %y : tensor<bf16>, tensor<bf16>
  return
}
