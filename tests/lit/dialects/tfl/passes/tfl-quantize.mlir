// RUN: tfx-opt %s --safe -tfl-quantize --check-semantics | FileCheck %s
// RUN: tfx-opt %s --safe -tfl-quantize="locs-blocklist=dense ops-blocklist=tfl.relu" | FileCheck %s --check-prefix=BLOCKED
// RUN: tfx-opt %s --safe -tfl-quantize="numeric-verify error-tolerance=2" | FileCheck %s --check-prefix=OWN
// RUN: tfx-opt %s --safe -tfl-quantize="numeric-verify whole-model-verify" | FileCheck %s --check-prefix=WHOLE

!f = tensor<1x2xf32>
!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!tiny = tensor<1x2x!quant.uniform<i8:f32, 1.0e-8>>
!coarse = tensor<1x2x!quant.uniform<i8:f32, 4.0>>
!weights = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>

// CHECK-LABEL: @layer
// CHECK-NEXT: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}} dense<{{.}}[1, -2], [3, 0]]> : tensor<2x2xi8>
// CHECK-NEXT: %[[B:.*]] = "tfl.pseudo_qconst"{{.*}} dense<[8, -16]> : tensor<2xi32>
// CHECK-NEXT: %[[Y:.*]] = "tfl.fully_connected"(%arg0, %[[W]], %[[B]])
// CHECK-NEXT: %[[Z:.*]] = "tfl.relu"(%[[Y]])
// CHECK-NEXT: return %[[Z]]
// BLOCKED-LABEL: @layer
// BLOCKED-NOT: pseudo_qconst
// BLOCKED: "tfl.fully_connected"{{.*}} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
// BLOCKED: "tfl.relu"{{.*}} : (tensor<1x2xf32>) -> tensor<1x2xf32>
// OWN-LABEL: @layer
// OWN: %[[FLOAT:.*]] = "tfl.fully_connected"
// OWN-NEXT: %[[Y:.*]] = "tfl.fully_connected"(%arg0,
// OWN-NEXT: "tfl.NumericVerify"(%[[Y]], %[[FLOAT]]) <{log_if_failed = false, tolerance = 2.000000e+00 : f32}>
// OWN-NEXT: %[[ROUNDED:.*]] = "tfl.dequantize"(%[[Y]])
// OWN-NEXT: "tfl.relu"(%[[ROUNDED]])
// WHOLE-LABEL: @layer
// WHOLE: %[[FLOAT:.*]] = "tfl.fully_connected"
// WHOLE: "tfl.NumericVerify"
// WHOLE-NEXT: "tfl.relu"(%[[FLOAT]])
func.func @layer(%stored: !q) -> !q {
  %w0 = arith.constant dense<[[0.25, -0.5], [0.75, 0.0]]> : tensor<2x2xf32>
  %b0 = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %w_q = "tfl.quantize"(%w0) {qtype = !weights, volatile} : (tensor<2x2xf32>) -> !weights
  %w = "tfl.dequantize"(%w_q) : (!weights) -> tensor<2x2xf32>
  %b_q = "tfl.quantize"(%b0) {qtype = tensor<2x!quant.uniform<i32:f32, 0.125>>, volatile} : (tensor<2xf32>) -> tensor<2x!quant.uniform<i32:f32, 0.125>>
  %b = "tfl.dequantize"(%b_q) : (tensor<2x!quant.uniform<i32:f32, 0.125>>) -> tensor<2xf32>
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f loc("dense")
  %y_q = "tfl.quantize"(%0) {qtype = !q, volatile} : (!f) -> !q
  %y = "tfl.dequantize"(%y_q) : (!q) -> !f
  %1 = "tfl.relu"(%y) : (!f) -> !f
  %2 = "tfl.quantize"(%1) {qtype = !q} : (!f) -> !q
  return %2 : !q
}

// CHECK-LABEL: @bias_of_another_scale
// CHECK: "tfl.fully_connected"{{.*}} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
func.func @bias_of_another_scale(%stored: !q) -> !q {
  %w0 = arith.constant dense<[[0.25, -0.5], [0.75, 0.0]]> : tensor<2x2xf32>
  %b0 = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %w_q = "tfl.quantize"(%w0) {qtype = !weights, volatile} : (tensor<2x2xf32>) -> !weights
  %w = "tfl.dequantize"(%w_q) : (!weights) -> tensor<2x2xf32>
  %b_q = "tfl.quantize"(%b0) {qtype = tensor<2x!quant.uniform<i32:f32, 1.0>>, volatile} : (tensor<2xf32>) -> tensor<2x!quant.uniform<i32:f32, 1.0>>
  %b = "tfl.dequantize"(%b_q) : (tensor<2x!quant.uniform<i32:f32, 1.0>>) -> tensor<2xf32>
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f
  %1 = "tfl.quantize"(%0) {qtype = !q} : (!f) -> !q
  return %1 : !q
}

// TFLite would abort on the first three, fail on a divisor of 0, and only copy the stored values in the last.
// CHECK-LABEL: @scales_that_kernels_refuse
// CHECK: tfl.sub %{{.*}} : tensor<1x2xf32>
// CHECK: tfl.squared_difference %{{.*}} : tensor<1x2xf32>
// CHECK: tfl.less(%{{.*}}) : (tensor<1x2xf32>, tensor<1x2xf32>)
// CHECK: tfl.div %{{.*}} : tensor<1x2xf32>
// CHECK: "tfl.reverse_v2"(%{{.*}}) : (tensor<1x2xf32>,
func.func @scales_that_kernels_refuse(%a: !q, %b: !coarse) -> (!tiny, !tiny, tensor<1x2xi1>, !q, !coarse) {
  %axis = arith.constant dense<1> : tensor<1xi32>
  %x = "tfl.dequantize"(%a) : (!q) -> !f
  %y = "tfl.dequantize"(%b) : (!coarse) -> !f
  %0 = tfl.sub %x, %y {fused_activation_function = "NONE"} : !f
  %1 = "tfl.quantize"(%0) {qtype = !tiny} : (!f) -> !tiny
  %2 = tfl.squared_difference %x, %y : !f
  %3 = "tfl.quantize"(%2) {qtype = !tiny} : (!f) -> !tiny
  %4 = "tfl.less"(%x, %y) : (!f, !f) -> tensor<1x2xi1>
  %5 = tfl.div %x, %y {fused_activation_function = "NONE"} : !f
  %6 = "tfl.quantize"(%5) {qtype = !q} : (!f) -> !q
  %7 = "tfl.reverse_v2"(%x, %axis) : (!f, tensor<1xi32>) -> !f
  %8 = "tfl.quantize"(%7) {qtype = !coarse} : (!f) -> !coarse
  return %1, %3, %4, %6, %8 : !tiny, !tiny, tensor<1x2xi1>, !q, !coarse
}

// CHECK-LABEL: @rounding_that_the_model_asks_for
// CHECK-NEXT: "tfl.pseudo_qconst"{{.*}} dense<{{.}}[1, 127]]>
// CHECK-NEXT: "tfl.dequantize"
func.func @rounding_that_the_model_asks_for() -> !f {
  %c = arith.constant dense<[[0.6, 500.0]]> : !f
  %rounded_q = "tfl.quantize"(%c) {qtype = !q} : (!f) -> !q
  %rounded = "tfl.dequantize"(%rounded_q) : (!q) -> !f
  return %rounded : !f
}
