// RUN: tfx-opt %s -split-input-file -verify-diagnostics -stablehlo-legalize-to-hlo -hlo-legalize-to-stablehlo | FileCheck %s
// RUN: tfx-opt %s -split-input-file -hlo-legalize-to-stablehlo=allow-xla-features=true | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: func.func @rewritten
// CHECK: %[[ONE:.*]] = stablehlo.constant dense<1.000000e+00> : tensor<f32>
// CHECK: stablehlo.einsum %[[ONE]], %arg0, config = ",ab->b"
// CHECK: stablehlo.custom_call @mhlo.topk(%{{.*}}) {mhlo.attributes = {k = 2 : i64}, mhlo.version = 1 : i64}
// KEPT: mhlo.topk(%{{.*}}, k = 2)
func.func @rewritten(%x: tensor<2x3xf32>) -> tensor<2xi32> {
  %sums = stablehlo.unary_einsum %x, config = "ab->b" : (tensor<2x3xf32>) -> tensor<3xf32>
  %values, %places = mhlo.topk(%sums, k = 2) : tensor<3xf32> -> (tensor<2xf32>, tensor<2xi32>)
  return %places : tensor<2xi32>
}

// -----

// KEPT-LABEL: func.func @fused
// KEPT: "mhlo.fusion"
// KEPT: stablehlo.negate
// KEPT: mhlo.return
func.func @fused(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{failed to legalize operation 'mhlo.fusion': StableHLO cannot express it}}
  %y = "mhlo.fusion"(%x) ({
  ^bb0(%a: tensor<f32>):
    %n = mhlo.negate %a : tensor<f32>
    mhlo.return %n : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// KEPT-LABEL: func.func @scheduled
// KEPT: stablehlo.custom_call @plain(%arg0) :
// KEPT: = mhlo.custom_call @late
func.func @scheduled(%x: tensor<f32>) -> tensor<f32> {
  %a = mhlo.custom_call @plain(%x) {custom_call_schedule = #mhlo<custom_call_schedule NONE>} : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{failed to legalize operation 'mhlo.custom_call'}}
  %b = mhlo.custom_call @late(%a) {custom_call_schedule = #mhlo<custom_call_schedule LATEST>} : (tensor<f32>) -> tensor<f32>
  return %b : tensor<f32>
}
