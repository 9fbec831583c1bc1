// RUN: tfx-opt %s -tfl-optimize-op-order --check-semantics | FileCheck %s

// CHECK-LABEL: @main
// CHECK-NEXT: %[[ROWS:.*]] = "tfl.gather"(%arg0, %arg1)
// CHECK-NEXT: "tfl.dequantize"(%[[ROWS]])
func.func @main(%table: tensor<8x4x!quant.uniform<i8:f32, 0.5:-3>>, %ids: tensor<2xi32>) -> tensor<2x4xf32> {
  %real = "tfl.dequantize"(%table) : (tensor<8x4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<8x4xf32>
  %rows = "tfl.gather"(%real, %ids) {axis = 0 : i32} : (tensor<8x4xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  return %rows : tensor<2x4xf32>
}

// CHECK-LABEL: @scale_for_each_row
// CHECK-NEXT: "tfl.dequantize"(%arg0)
func.func @scale_for_each_row(%table: tensor<2x4x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %ids: tensor<1xi32>) -> tensor<1x4xf32> {
  %real = "tfl.dequantize"(%table) : (tensor<2x4x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x4xf32>
  %rows = "tfl.gather"(%real, %ids) {axis = 0 : i32} : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
  return %rows : tensor<1x4xf32>
}

// CHECK-LABEL: @average_would_round
// CHECK-NEXT: "tfl.dequantize"(%arg0)
func.func @average_would_round(%x: tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<1x1x1x1xf32> {
  %real = "tfl.dequantize"(%x) : (tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<1x2x2x1xf32>
  %mean = "tfl.average_pool_2d"(%real) {filter_height = 2 : i32, filter_width = 2 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x1xf32>) -> tensor<1x1x1x1xf32>
  return %mean : tensor<1x1x1x1xf32>
}
