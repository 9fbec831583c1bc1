// RUN: tfx-opt %s -split-input-file -hlo-quantize-products=min-elements-for-weights=4 --check-semantics | FileCheck %s

!x = tensor<1x4x!quant.uniform<i8:f32, 0.5:3>>

// The levels of the cast count before the measured range, and reach the product through the pooling.
// CHECK-LABEL: func @trained
// CHECK: %[[POOLED:.*]] = "stablehlo.reduce_window"(%arg0,
// CHECK: stablehlo.maximum {{.*}} : tensor<!quant.uniform<i8:f32, 5.000000e-01:3>>
// CHECK: %[[SUMS:.*]] = stablehlo.dot_general %[[POOLED]], {{.*}} -> tensor<1x2x!quant.uniform<i32:f32:1, {5.000000e-01,1.000000e+00}>>
// CHECK-NEXT: stablehlo.uniform_dequantize %[[SUMS]]
func.func @trained(%stored: !x) -> tensor<1x2xf32> {
  %w = stablehlo.constant dense<[[127.0, -4.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %x = stablehlo.uniform_dequantize %stored : (!x) -> tensor<1x4xf32>
  %0 = "stablehlo.reduce_window"(%x, %least) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x2xf32>
  %1 = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}

// -----

// A table and a constant on the left need no range. A product on the right does, and one that is marked stays.
// CHECK-LABEL: func @weights_alone
// CHECK: "stablehlo.gather"{{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 1.000000e+00>>
// CHECK: stablehlo.dot_general {{.*}} : (tensor<2x2xf32>, tensor<2x2xf32>)
// CHECK: stablehlo.dot_general {{.*}} : (tensor<2x2xf32>, tensor<2x2xf32>)
// CHECK: stablehlo.dot_general {{.*}}quant.keep_float
// CHECK-NOT: quantfork.stats
func.func @weights_alone(%ids: tensor<2x1xi32>) -> tensor<2x2xf32> {
  %table = stablehlo.constant dense<[[127.0, -4.0], [8.0, 25.0]]> : tensor<2x2xf32>
  %left = stablehlo.constant dense<[[127.0, -3.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %odd = stablehlo.constant dense<[[0.31, -0.7], [0.13, 0.9]]> : tensor<2x2xf32>
  %0 = "stablehlo.gather"(%table, %ids) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>} : (tensor<2x2xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  %1 = stablehlo.dot_general %left, %0, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.dot_general %1, %odd, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "quantfork.stats"(%2) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %4 = stablehlo.dot_general %odd, %3, contracting_dims = [1] x [0] {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
