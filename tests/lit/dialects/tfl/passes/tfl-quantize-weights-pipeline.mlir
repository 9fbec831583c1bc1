// RUN: tfx-opt %s --safe -tfl-quantize-weights-pipeline=per-tensor --check-semantics --check-tolerance=0.05 | FileCheck %s
// RUN: tfx-opt %s -tfl-quantize-weights-pipeline=per-tensor 2>&1 | FileCheck %s --check-prefix=HAZARD

// HAZARD: warning: this op gets one scale, where TFLite reads one for each channel

// CHECK-LABEL: @hybrid
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}}:f32, 5.000000e-01>>
// CHECK-NEXT: "tfl.batch_matmul"(%arg0, %[[W]])
func.func @hybrid(%x: tensor<1x3x2x32xf32>) -> tensor<1x3x2x32xf32> {
  %w = arith.constant dense<63.5> : tensor<3x32x32xf32>
  %y = "tfl.batch_matmul"(%x, %w) : (tensor<1x3x2x32xf32>, tensor<3x32x32xf32>) -> tensor<1x3x2x32xf32>
  return %y : tensor<1x3x2x32xf32>
}

// TFLite's hybrid kernel would give some rows the scales of others.
// CHECK-LABEL: @two_batch_axes
// CHECK: %[[W:.*]] = "tfl.dequantize"
// CHECK-NEXT: "tfl.batch_matmul"(%arg0, %[[W]])
func.func @two_batch_axes(%x: tensor<2x3x2x32xf32>) -> tensor<2x3x2x32xf32> {
  %w = arith.constant dense<63.5> : tensor<3x32x32xf32>
  %y = "tfl.batch_matmul"(%x, %w) : (tensor<2x3x2x32xf32>, tensor<3x32x32xf32>) -> tensor<2x3x2x32xf32>
  return %y : tensor<2x3x2x32xf32>
}

// CHECK-LABEL: @groups
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}}:f32:0, {5.000000e-01,5.000000e-01}>>
// CHECK-NEXT: "tfl.conv_2d"(%arg0, %[[W]],
func.func @groups(%x: tensor<1x3x3x128xf32>, %b: tensor<2xf32>) -> tensor<1x3x3x2xf32> {
  %w = arith.constant dense<63.5> : tensor<2x3x3x64xf32>
  %y = "tfl.conv_2d"(%x, %w, %b) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x128xf32>, tensor<2x3x3x64xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  return %y : tensor<1x3x3x2xf32>
}

// CHECK-LABEL: @depthwise
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}}:f32:3, {5.000000e-01,5.000000e-01}>>
// CHECK-NEXT: "tfl.depthwise_conv_2d"(%arg0, %[[W]],
func.func @depthwise(%x: tensor<1x3x3x2xf32>, %b: tensor<2xf32>) -> tensor<1x3x3x2xf32> {
  %w = arith.constant dense<63.5> : tensor<1x23x23x2xf32>
  %y = "tfl.depthwise_conv_2d"(%x, %w, %b) {depth_multiplier = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x2xf32>, tensor<1x23x23x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  return %y : tensor<1x3x3x2xf32>
}

// CHECK-LABEL: @embedding
// CHECK-NEXT: "tfl.pseudo_qconst"
// CHECK-NEXT: "tfl.gather"
// CHECK-NEXT: "tfl.dequantize"
func.func @embedding(%ids: tensor<2xi32>) -> tensor<2x32xf32> {
  %table = arith.constant dense<63.5> : tensor<64x32xf32>
  %rows = "tfl.gather"(%table, %ids) {axis = 0 : i32} : (tensor<64x32xf32>, tensor<2xi32>) -> tensor<2x32xf32>
  return %rows : tensor<2x32xf32>
}
