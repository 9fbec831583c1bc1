// RUN: tfx-opt %s -tfl-prepare-quantize-dynamic-range=min-elements-for-weights=4 --check-semantics | FileCheck %s
// RUN: tfx-opt %s --safe -tfl-prepare-quantize-dynamic-range=enable-float16-quantization --check-semantics | FileCheck %s --check-prefix=HALF
// RUN: tfx-opt %s -tfl-prepare-quantize-dynamic-range=enable-float16-quantization 2>&1 | FileCheck %s --check-prefix=HAZARD
// RUN: not tfx-opt %s -tfl-prepare-quantize-dynamic-range=enable-custom-op-quantization=Op=first 2>&1 | FileCheck %s --check-prefix=OPTION

// HAZARD: warning: a constant of 1e+09 is cut to 65504
// HAZARD: warning: a constant of 1e-12 loses digits or becomes 0
// OPTION: error: enable-custom-op-quantization takes operands by number

// CHECK-LABEL: @by_channel
// CHECK: %[[Q:.*]] = "tfl.quantize"({{.*}}:f32:0, {1.000000e+00,5.000000e-01}>>
// CHECK: %[[W:.*]] = "tfl.dequantize"(%[[Q]])
// CHECK: "tfl.fully_connected"(%arg0, %[[W]], {{.*}}asymmetric_quantize_inputs = true
// HALF-LABEL: @by_channel
// HALF: %[[W:.*]] = "tfl.dequantize"({{.*}}(tensor<2x2xf16>)
// HALF: "tfl.fully_connected"(%arg0, %[[W]],
func.func @by_channel(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[127.0, -3.0], [1.5, 63.5]]> : tensor<2x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, none) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: @kept
// CHECK-NOT: tfl.dequantize
// HALF-LABEL: @kept
// HALF-NOT: tfl.dequantize
func.func @kept(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[127.0, -3.0], [1.5, 63.5]]> : tensor<2x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT", quant.keep_float} : (tensor<1x2xf32>, tensor<2x2xf32>, none) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: @beyond_float16
// HALF-LABEL: @beyond_float16
// HALF-NOT: tfl.dequantize
// HALF: return
func.func @beyond_float16(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %large = arith.constant dense<[1.0e9, 2.0]> : tensor<2xf32>
  %small = arith.constant dense<1.0e-12> : tensor<2xf32>
  %a = tfl.mul %x, %large {fused_activation_function = "NONE"} : tensor<2xf32>
  %b = tfl.mul %x, %small {fused_activation_function = "NONE"} : tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @infinite_table
// CHECK-NOT: tfl.dequantize
// CHECK: return
// HALF-LABEL: @infinite_table
// HALF: dense<[0xFC00, 1.000000e+00, 2.000000e+00, 3.000000e+00]> : tensor<4xf16>
func.func @infinite_table(%ids: tensor<2xi32>) -> tensor<2xf32> {
  %table = arith.constant dense<[0xFF800000, 1.0, 2.0, 3.0]> : tensor<4xf32>
  %y = "tfl.gather"(%table, %ids) {axis = 0 : i32} : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
