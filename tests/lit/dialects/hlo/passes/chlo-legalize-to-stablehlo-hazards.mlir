// RUN: tfx-opt %s -chlo-legalize-to-stablehlo 2>&1 | FileCheck %s
// RUN: tfx-opt %s -chlo-legalize-to-stablehlo --safe | tfx-translate --interpret

// CHECK: warning: {{.*}}takes an imaginary part of -0.0 for 0.0
func.func @below_the_cut() {
  %z = stablehlo.constant dense<(2.0, -0.0)> : tensor<complex<f32>>
  %0 = chlo.acos %z : tensor<complex<f32>> -> tensor<complex<f32>>
  check.expect_almost_eq_const %0, dense<(0.0, 1.3169579)> : tensor<complex<f32>>
  return
}
