// RUN: tfx-opt %s | FileCheck %s

// CHECK-LABEL: func.func @attributes
// CHECK-SAME: tensor<?x2xf32, #stablehlo.bounds<8, ?>>
// CHECK-SAME: a = #stablehlo.conv<[f, 0, b]x[o, i, 0]->[b, f, 0]>
// CHECK-SAME: b = #mhlo.conv<raw input_feature_dimension = 7>
// CHECK-SAME: c = #stablehlo.dot<rhs_batching_dimensions = [1], lhs_contracting_dimensions = [2]>
// CHECK-SAME: d = #mhlo.rng_algorithm<PHILOX>
// CHECK-SAME: e = #stablehlo.newer<1,2>
func.func @attributes(%x: tensor<?x2xf32, #stablehlo.type_extensions<bounds = [8, ?]>>) attributes {
  a = #stablehlo.conv<raw
    input_batch_dimension = 2, input_spatial_dimensions = [1],
    kernel_input_feature_dimension = 1, kernel_spatial_dimensions = [2],
    output_feature_dimension = 1, output_spatial_dimensions = [2]>,
  b = #mhlo.conv<raw input_feature_dimension = 7>,
  c = #stablehlo.dot<lhs_contracting_dimensions = [2], lhs_batching_dimensions = [], rhs_batching_dimensions = [1],>,
  d = #mhlo<rng_algorithm PHILOX>,
  e = #stablehlo.newer<1,2>
} {
  return
}

// CHECK-LABEL: func.func @old_lists
// CHECK: stablehlo.slice %arg0 [0:2, 0:1]
// CHECK: {broadcast_dimensions = array<i64: 0, 1>}
func.func @old_lists(%x: tensor<2x3xf32>) {
  %0 = "stablehlo.slice"(%x) {start_indices = dense<0> : tensor<2xi64>, limit_indices = dense<[2, 1]> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
    : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %1 = chlo.broadcast_add %x, %0 {broadcast_dimensions = dense<[0, 1]> : tensor<2xi64>} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return
}

// CHECK-LABEL: func.func @ops
// CHECK: stablehlo.custom_call @plain(%arg0) : (
// CHECK: "stablehlo.newer"(%arg0) <{level = 1 : i64}>
// A body that takes its arguments in the other order is not the one that `applies` stands for.
// CHECK: stablehlo.reduce(%arg0 init: %arg0) across
// StableHLO's parser needs the terminator, even where it is empty.
// CHECK: } do {
// CHECK-NEXT: stablehlo.return
func.func @ops(%x: tensor<f32>, %go: tensor<i1>) {
  %0 = stablehlo.custom_call @plain(%x) {has_side_effect = false, api_version = 1 : i32} : (tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.newer"(%x) <{level = 1}> : (tensor<f32>) -> tensor<f32>
  %2 = "stablehlo.reduce"(%x, %x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %b, %a : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {dimensions = array<i64>} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  stablehlo.while() cond { stablehlo.return %go : tensor<i1> } do { stablehlo.return }
  return
}
