// RUN: tfx-opt %s -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @moves_that_cancel(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: return %[[ARG_0]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @moves_that_cancel(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.reshape %1 : (tensor<2x3xf32>) -> tensor<6xf32>
  %3 = stablehlo.reshape %2 : (tensor<6xf32>) -> tensor<2x3xf32>
  %4 = stablehlo.broadcast_in_dim %3, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = stablehlo.pad %4, %zero, low = [0, 0], high = [0, 0], interior = [0, 0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %6 = stablehlo.concatenate %x, %5, dim = 0 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %7 = stablehlo.slice %6 [2:4, 0:3] : (tensor<4x3xf32>) -> tensor<2x3xf32>
  %8 = stablehlo.convert %7 : (tensor<2x3xf32>) -> tensor<2x3xf64>
  %9 = stablehlo.convert %8 : (tensor<2x3xf64>) -> tensor<2x3xf32>
  return %9 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @moves_that_only_keep_the_type(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x2xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[BROADCAST_IN_DIM:[-a-zA-Z0-9_.]+]] = stablehlo.broadcast_in_dim %[[ARG_0]], dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[PAD:[-a-zA-Z0-9_.]+]] = stablehlo.pad %[[BROADCAST_IN_DIM]], %[[CONSTANT]], low = [1, 0], high = [-1, 0], interior = [0, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
// CHECK-NEXT: %[[CONVERT:[-a-zA-Z0-9_.]+]] = stablehlo.convert %[[PAD]] : (tensor<2x2xf32>) -> tensor<2x2xf16>
// CHECK-NEXT: %[[CONVERT_1:[-a-zA-Z0-9_.]+]] = stablehlo.convert %[[CONVERT]] : (tensor<2x2xf16>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[CONVERT_1]] : tensor<2x2xf32>
// CHECK-NEXT: }
func.func @moves_that_only_keep_the_type(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.pad %0, %zero, low = [1, 0], high = [-1, 0], interior = [0, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %2 = stablehlo.convert %1 : (tensor<2x2xf32>) -> tensor<2x2xf16>
  %3 = stablehlo.convert %2 : (tensor<2x2xf16>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @two_moves_are_one(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<3x5x2x4xf32> {
// CHECK-NEXT: %[[BROADCAST_IN_DIM:[-a-zA-Z0-9_.]+]] = stablehlo.broadcast_in_dim %[[ARG_0]], dims = [3, 0] : (tensor<2x3xf32>) -> tensor<3x4x5x2xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = stablehlo.transpose %[[BROADCAST_IN_DIM]], dims = [0, 2, 3, 1] : (tensor<3x4x5x2xf32>) -> tensor<3x5x2x4xf32>
// CHECK-NEXT: return %[[TRANSPOSE]] : tensor<3x5x2x4xf32>
// CHECK-NEXT: }
func.func @two_moves_are_one(%x: tensor<2x3xf32>) -> tensor<3x5x2x4xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x4x2xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1, 3] : (tensor<3x4x2xf32>) -> tensor<3x4x5x2xf32>
  %2 = stablehlo.transpose %1, dims = [1, 2, 0, 3] : (tensor<3x4x5x2xf32>) -> tensor<4x5x3x2xf32>
  %3 = stablehlo.transpose %2, dims = [2, 1, 3, 0] : (tensor<4x5x3x2xf32>) -> tensor<3x5x2x4xf32>
  return %3 : tensor<3x5x2x4xf32>
}

// Adding 0.0 changes -0.0, and a sharding must not be lost.
// CHECK-LABEL: func.func @neutral_operands(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<0.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = stablehlo.add %[[ARG_0]], %[[CONSTANT]] : tensor<2xf32>
// CHECK-NEXT: %[[DIVIDE:[-a-zA-Z0-9_.]+]] = stablehlo.divide %[[ADD]], %[[CONSTANT_1]] {mhlo.sharding = "{replicated}"} : tensor<2xf32>
// CHECK-NEXT: return %[[DIVIDE]] : tensor<2xf32>
// CHECK-NEXT: }
func.func @neutral_operands(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<2xf32>
  %one = stablehlo.constant dense<1.0> : tensor<2xf32>
  %no = stablehlo.constant dense<false> : tensor<i1>
  %0 = stablehlo.multiply %one, %x : tensor<2xf32>
  %1 = stablehlo.subtract %0, %zero : tensor<2xf32>
  %2 = stablehlo.add %1, %zero : tensor<2xf32>
  %3 = stablehlo.divide %2, %one {mhlo.sharding = "{replicated}"} : tensor<2xf32>
  %4 = stablehlo.select %no, %x, %3 : tensor<i1>, tensor<2xf32>
  return %4 : tensor<2xf32>
}

// CHECK-LABEL: func.func @constants_never_grow(
// CHECK-SAME: ) -> (tensor<300x300xf32>, tensor<300x2xf32>, tensor<300xi32>, tensor<i32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<12> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<4.000000e+00> : tensor<300x300xf32>
// CHECK-NEXT: %[[BROADCAST_IN_DIM:[-a-zA-Z0-9_.]+]] = stablehlo.broadcast_in_dim %[[CONSTANT_1]], dims = [1] : (tensor<2xf32>) -> tensor<300x2xf32>
// CHECK-NEXT: %[[IOTA:[-a-zA-Z0-9_.]+]] = stablehlo.iota dim = 0 : tensor<300xi32>
// CHECK-NEXT: return %[[CONSTANT_2]], %[[BROADCAST_IN_DIM]], %[[IOTA]], %[[CONSTANT]] : tensor<300x300xf32>, tensor<300x2xf32>, tensor<300xi32>, tensor<i32>
// CHECK-NEXT: }
func.func @constants_never_grow() -> (tensor<300x300xf32>, tensor<300x2xf32>, tensor<300xi32>, tensor<i32>) {
  %two = stablehlo.constant dense<2.0> : tensor<f32>
  %row = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %sizes = stablehlo.constant dense<[3, 4]> : tensor<2xi32>
  %0 = stablehlo.broadcast_in_dim %two, dims = [] : (tensor<f32>) -> tensor<300x300xf32>
  %1 = stablehlo.multiply %0, %0 : tensor<300x300xf32>
  %2 = stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<2xf32>) -> tensor<300x2xf32>
  %3 = stablehlo.iota dim = 0 : tensor<300xi32>
  %4 = stablehlo.reduce(%sizes init: %one) applies stablehlo.multiply across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  return %1, %2, %3, %4 : tensor<300x300xf32>, tensor<300x2xf32>, tensor<300xi32>, tensor<i32>
}

// CHECK-LABEL: func.func @known_sizes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = stablehlo.reshape %[[ARG_0]] : (tensor<2x3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[PAD:[-a-zA-Z0-9_.]+]] = stablehlo.pad %[[RESHAPE]], %[[ARG_1]], low = [1, 1], high = [1, 1], interior = [1, 1] : (tensor<3x2xf32>, tensor<f32>) -> tensor<7x5xf32>
// CHECK-NEXT: %[[SLICE:[-a-zA-Z0-9_.]+]] = stablehlo.slice %[[PAD]] [1{{(:)}}3, 1{{(:)}}2] : (tensor<7x5xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[CONVERT:[-a-zA-Z0-9_.]+]] = stablehlo.convert %[[SLICE]] : (tensor<2x1xf32>) -> tensor<?x?xf32>
// CHECK-NEXT: %[[BROADCAST_IN_DIM:[-a-zA-Z0-9_.]+]] = stablehlo.broadcast_in_dim %[[ARG_1]], dims = [] : (tensor<f32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[CONVERT_1:[-a-zA-Z0-9_.]+]] = stablehlo.convert %[[BROADCAST_IN_DIM]] : (tensor<3x2xf32>) -> tensor<?x?xf32>
// CHECK-NEXT: %[[SLICE_1:[-a-zA-Z0-9_.]+]] = stablehlo.slice %[[ARG_0]] [0{{(:)}}2, 1{{(:)}}3] : (tensor<2x3xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[CONVERT]], %[[CONVERT_1]], %[[SLICE_1]] : tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @known_sizes(%x: tensor<2x3xf32>, %fill: tensor<f32>) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xf32>) {
  %ones = stablehlo.constant dense<1> : tensor<2xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %size = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = stablehlo.dynamic_pad %0, %fill, %ones, %ones, %ones : (tensor<?x?xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  %2 = stablehlo.real_dynamic_slice %1, %ones, %shape, %ones : (tensor<?x?xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  %3 = stablehlo.dynamic_broadcast_in_dim %fill, %shape, dims = [] : (tensor<f32>, tensor<2xi32>) -> tensor<?x?xf32>
  %4 = stablehlo.dynamic_slice %x, %size, %size, sizes = [2, 2] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return %2, %3, %4 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @known_windows(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<1x4x1xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x1x1xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2xi32>) -> tensor<2x1x2x1xf32> {
// CHECK-NEXT: %[[CONVOLUTION:[-a-zA-Z0-9_.]+]] = stablehlo.convolution(%[[ARG_0]], %[[ARG_1]]) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = {{(\[\[)}}1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>) -> tensor<1x4x1xf32>
// CHECK-NEXT: %[[GATHER:[-a-zA-Z0-9_.]+]] = "stablehlo.gather"(%[[CONVOLUTION]], %[[ARG_2]]) <{dimension_numbers = #stablehlo.gather<offset_dims = [1, 2, 3], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64{{(:)}} 1, 2, 1>}> : (tensor<1x4x1xf32>, tensor<2xi32>) -> tensor<2x1x2x1xf32>
// CHECK-NEXT: return %[[GATHER]] : tensor<2x1x2x1xf32>
// CHECK-NEXT: }
func.func @known_windows(%x: tensor<1x4x1xf32>, %w: tensor<2x1x1xf32>, %at: tensor<2xi32>) -> tensor<2x1x2x1xf32> {
  %padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %sizes = stablehlo.constant dense<[1, 2, 1]> : tensor<3xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %w, %padding) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1, batch_group_count = 1} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi32>) -> tensor<1x4x1xf32>
  %1 = "stablehlo.dynamic_gather"(%0, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1, 2, 3], start_index_map = [1], index_vector_dim = 1>} : (tensor<1x4x1xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<2x1x2x1xf32>
  return %1 : tensor<2x1x2x1xf32>
}

// CHECK-LABEL: func.func @unknown_size(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?xf32>) -> tensor<i32> {
// CHECK-NEXT: %[[GET_DIMENSION_SIZE:[-a-zA-Z0-9_.]+]] = stablehlo.get_dimension_size %[[ARG_0]], dim = 0 : (tensor<?xf32>) -> tensor<i32>
// CHECK-NEXT: return %[[GET_DIMENSION_SIZE]] : tensor<i32>
// CHECK-NEXT: }
func.func @unknown_size(%x: tensor<?xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: func.func @known_branch(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<f32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: return %[[ARG_1]] : tensor<f32>
// CHECK-NEXT: }
func.func @known_branch(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %outside = stablehlo.constant dense<-1> : tensor<i32>
  %pair = stablehlo.tuple %x, %y : tuple<tensor<f32>, tensor<f32>>
  %0 = "stablehlo.case"(%outside) ({
    stablehlo.return %x : tensor<f32>
  }, {
    %1 = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<f32>, tensor<f32>>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// %step never changes and %dead feeds only itself, but %feeder is added to %sum.
// CHECK-LABEL: func.func @loop_values(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<0> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<1> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = stablehlo.constant dense<3> : tensor<i32>
// CHECK-NEXT: %[[WHILE:[-a-zA-Z0-9_.]+]]:3 = stablehlo.while(%[[ARG_1:[-a-zA-Z0-9_.]+]] = %[[CONSTANT]], %[[ARG_2:[-a-zA-Z0-9_.]+]] = %[[ARG_0]], %[[ARG_3:[-a-zA-Z0-9_.]+]] = %[[ARG_0]]) : tensor<i32>, tensor<f32>, tensor<f32>
// CHECK-NEXT: cond {
// CHECK-NEXT: %[[COMPARE:[-a-zA-Z0-9_.]+]] = stablehlo.compare LT, %[[ARG_1]], %[[CONSTANT_2]] : (tensor<i32>, tensor<i32>) -> tensor<i1>
// CHECK-NEXT: stablehlo.return %[[COMPARE]] : tensor<i1>
// CHECK-NEXT: } do {
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = stablehlo.add %[[ARG_1]], %[[CONSTANT_1]] : tensor<i32>
// CHECK-NEXT: %[[COSINE:[-a-zA-Z0-9_.]+]] = stablehlo.cosine %[[ARG_2]] : tensor<f32>
// CHECK-NEXT: %[[ADD_1:[-a-zA-Z0-9_.]+]] = stablehlo.add %[[ARG_3]], %[[COSINE]] : tensor<f32>
// CHECK-NEXT: stablehlo.return %[[ADD]], %[[COSINE]], %[[ADD_1]] : tensor<i32>, tensor<f32>, tensor<f32>
// CHECK-NEXT: }
// CHECK-NEXT: return %[[WHILE]]#2 : tensor<f32>
// CHECK-NEXT: }
func.func @loop_values(%x: tensor<f32>) -> tensor<f32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0:5 = stablehlo.while(%i = %zero, %step = %one, %dead = %x, %feeder = %x, %sum = %x) : tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>
  cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %step : tensor<i32>
    %1 = stablehlo.sine %dead : tensor<f32>
    %2 = stablehlo.cosine %feeder : tensor<f32>
    %3 = stablehlo.add %sum, %2 : tensor<f32>
    stablehlo.return %next, %step, %1, %2, %3 : tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>
  }
  return %0#4 : tensor<f32>
}

// CHECK-LABEL: func.func @mhlo_too(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[BROADCAST_IN_DIM:[-a-zA-Z0-9_.]+]] = "mhlo.broadcast_in_dim"(%[[ARG_0]]) <{broadcast_dimensions = dense<1> : tensor<1xi64>}> : (tensor<3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[BROADCAST_IN_DIM]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @mhlo_too(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %half = mhlo.constant dense<[1, 2]> : tensor<2xi32>
  %one = mhlo.constant dense<1> : tensor<2xi32>
  %shape = mhlo.add %half, %one : tensor<2xi32>
  %0 = "mhlo.dynamic_broadcast_in_dim"(%x, %shape) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @slice_of_known_size
// CHECK: stablehlo.dynamic_slice {{.*}} sizes = [1, 2] : (tensor<4x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
// CHECK: stablehlo.real_dynamic_slice
func.func @slice_of_known_size(%x: tensor<4x3xf32>, %wanted: tensor<2xi32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %zeros = stablehlo.constant dense<0> : tensor<2xi32>
  %ones = stablehlo.constant dense<1> : tensor<2xi32>
  %twos = stablehlo.constant dense<2> : tensor<2xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %starts = stablehlo.clamp %zeros, %wanted, %ones : tensor<2xi32>
  %limits = stablehlo.add %sizes, %starts : tensor<2xi32>
  %part = stablehlo.real_dynamic_slice %x, %starts, %limits, %ones : (tensor<4x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  %strided = stablehlo.real_dynamic_slice %x, %starts, %limits, %twos : (tensor<4x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %part, %strided : tensor<?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: func.func @new_ops_with_an_axis(
// CHECK-NOT: dynamic_iota
// CHECK: stablehlo.concatenate %arg0, %arg2, dim = 1
func.func @new_ops_with_an_axis(%x: tensor<2x3xf32>, %none: tensor<2x0xf32>, %y: tensor<2x1xf32>) -> tensor<2x4xf32> {
  %shape = stablehlo.constant dense<[2, 4]> : tensor<2xi32>
  %0 = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xi32>) -> tensor<2x4xf32>
  %1 = stablehlo.concatenate %x, %none, %y, dim = 1 : (tensor<2x3xf32>, tensor<2x0xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  %2 = stablehlo.add %0, %1 : tensor<2x4xf32>
  return %2 : tensor<2x4xf32>
}
