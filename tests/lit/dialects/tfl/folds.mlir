// RUN: tfx-opt %s -canonicalize --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @constants(
// CHECK-SAME: ) -> tensor<6xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, 5.000000e+00, 0.000000e+00, 5.000000e+00, 5.000000e+00, 0.000000e+00]> : tensor<6xf32>
// CHECK-NEXT: return %[[CONSTANT]] : tensor<6xf32>
// CHECK-NEXT: }
func.func @constants() -> tensor<6xf32> {
  %a = arith.constant dense<[[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]]> : tensor<2x3xf32>
  %b = arith.constant dense<[1.0, 0.0, 2.0]> : tensor<3xf32>
  %sum = "tfl.add"(%a, %b) {fused_activation_function = "RELU"} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %turned = "tfl.transpose"(%sum, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %shape = arith.constant dense<-1> : tensor<1xi32>
  %flat = "tfl.reshape"(%turned, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<6xf32>
  return %flat : tensor<6xf32>
}

// CHECK-LABEL: func.func @splats_stay_splats(
// CHECK-SAME: ) -> tensor<512x512xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<9.000000e+00> : tensor<512x512xf32>
// CHECK-NEXT: return %[[CONSTANT]] : tensor<512x512xf32>
// CHECK-NEXT: }
func.func @splats_stay_splats() -> tensor<512x512xf32> {
  %a = arith.constant dense<3.0> : tensor<512x512xf32>
  %product = "tfl.mul"(%a, %a) {fused_activation_function = "NONE"} : (tensor<512x512xf32>, tensor<512x512xf32>) -> tensor<512x512xf32>
  return %product : tensor<512x512xf32>
}

// CHECK-LABEL: func.func @large_results_of_small_operands_stay(
// CHECK-SAME: ) -> (tensor<300x300xf32>, tensor<?xi32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<100000> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<3.000000e+00> : tensor<300x1xf32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<2.000000e+00> : tensor<1x300xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[CONSTANT_2]], %[[CONSTANT_3]]) <{fused_activation_function = "NONE"}> : (tensor<300x1xf32>, tensor<1x300xf32>) -> tensor<300x300xf32>
// CHECK-NEXT: %[[RANGE:[-a-zA-Z0-9_.]+]] = "tfl.range"(%[[CONSTANT_1]], %[[CONSTANT]], %[[CONSTANT_1]]) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
// CHECK-NEXT: return %[[ADD]], %[[RANGE]] : tensor<300x300xf32>, tensor<?xi32>
// CHECK-NEXT: }
func.func @large_results_of_small_operands_stay() -> (tensor<300x300xf32>, tensor<?xi32>) {
  %column = arith.constant dense<3.0> : tensor<300x1xf32>
  %row = arith.constant dense<2.0> : tensor<1x300xf32>
  %table = "tfl.add"(%column, %row) {fused_activation_function = "NONE"} : (tensor<300x1xf32>, tensor<1x300xf32>) -> tensor<300x300xf32>
  %one = arith.constant dense<1> : tensor<i32>
  %end = arith.constant dense<100000> : tensor<i32>
  %steps = "tfl.range"(%one, %end, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %table, %steps : tensor<300x300xf32>, tensor<?xi32>
}

// CHECK-LABEL: func.func @compressed_weights_stay(
// CHECK-SAME: ) -> tensor<2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf16>
// CHECK-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[CONSTANT]]) : (tensor<2xf16>) -> tensor<2xf32>
// CHECK-NEXT: return %[[DEQUANTIZE]] : tensor<2xf32>
// CHECK-NEXT: }
func.func @compressed_weights_stay() -> tensor<2xf32> {
  %halves = arith.constant dense<[1.0, 2.0]> : tensor<2xf16>
  %weights = "tfl.dequantize"(%halves) : (tensor<2xf16>) -> tensor<2xf32>
  return %weights : tensor<2xf32>
}

// CHECK-LABEL: func.func @one_row(
// CHECK-SAME: ) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}3.000000e+00, 4.000000e+00], [-5.000000e+00, 1.000000e+00]]> : tensor<2x2xf32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[5.000000e-01, 1.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}1.150000e+01, -2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[CONSTANT]], %[[CONSTANT_1]], %[[CONSTANT_2]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
// CHECK-NEXT: return %[[CONSTANT_3]], %[[FULLY_CONNECTED]] : tensor<1x2xf32>, tensor<1x2xf32>
// CHECK-NEXT: }
func.func @one_row() -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %row = arith.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %weights = arith.constant dense<[[3.0, 4.0], [-5.0, 1.0]]> : tensor<2x2xf32>
  %bias = arith.constant dense<[0.5, 1.0]> : tensor<2xf32>
  %plain = "tfl.fully_connected"(%row, %weights, %bias) {fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %clamped = "tfl.fully_connected"(%row, %weights, %bias) {fused_activation_function = "RELU", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %plain, %clamped : tensor<1x2xf32>, tensor<1x2xf32>
}

// CHECK-LABEL: func.func @casts_saturate(
// CHECK-SAME: ) -> tensor<3xi16> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[-32768, 1, 32767]> : tensor<3xi16>
// CHECK-NEXT: return %[[CONSTANT]] : tensor<3xi16>
// CHECK-NEXT: }
func.func @casts_saturate() -> tensor<3xi16> {
  %x = arith.constant dense<[-70000.0, 1.5, 70000.0]> : tensor<3xf32>
  %y = "tfl.cast"(%x) : (tensor<3xf32>) -> tensor<3xi16>
  return %y : tensor<3xi16>
}

// CHECK-LABEL: func.func @neutral_elements(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x3xf32>) -> tensor<?x3xf32> {
// CHECK-NEXT: return %[[ARG_0]] : tensor<?x3xf32>
// CHECK-NEXT: }
func.func @neutral_elements(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %zero = arith.constant dense<0.0> : tensor<3xf32>
  %one = arith.constant dense<1.0> : tensor<f32>
  %a = "tfl.add"(%zero, %x) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %b = "tfl.div"(%a, %one) {fused_activation_function = "NONE"} : (tensor<?x3xf32>, tensor<f32>) -> tensor<?x3xf32>
  return %b : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @not_neutral(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<0.000000e+00> : tensor<3xf32>
// CHECK-NEXT: %[[ADD:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_0]], %[[CONSTANT]]) <{fused_activation_function = "RELU"}> : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = tfl.sub(%[[CONSTANT]], %[[ARG_0]]) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %[[ADD_1:[-a-zA-Z0-9_.]+]] = tfl.add(%[[ARG_0]], %[[CONSTANT_1]]) <{fused_activation_function = "NONE"}> : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
// CHECK-NEXT: return %[[ADD]], %[[SUB]], %[[ADD_1]] : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
// CHECK-NEXT: }
func.func @not_neutral(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %zeros = arith.constant dense<0.0> : tensor<3xf32>
  %clamped = "tfl.add"(%x, %zero) {fused_activation_function = "RELU"} : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  %negated = "tfl.sub"(%zero, %x) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<?xf32>) -> tensor<?xf32>
  %widened = "tfl.add"(%x, %zeros) {fused_activation_function = "NONE"} : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  return %clamped, %negated, %widened : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: func.func @nothing_moves(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x3xf32>) -> tensor<?x3xf32> {
// CHECK-NEXT: return %[[ARG_0]] : tensor<?x3xf32>
// CHECK-NEXT: }
func.func @nothing_moves(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %start = arith.constant dense<0> : tensor<2xi32>
  %all = arith.constant dense<[-1, 3]> : tensor<2xi32>
  %end = arith.constant dense<[0, 7]> : tensor<2xi32>
  %step = arith.constant dense<1> : tensor<2xi32>
  %amounts = arith.constant dense<0> : tensor<2x2xi32>
  %order = arith.constant dense<[0, 1]> : tensor<2xi32>
  %a = "tfl.slice"(%x, %start, %all) : (tensor<?x3xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x3xf32>
  %b = "tfl.strided_slice"(%a, %start, %end, %step) {begin_mask = 0 : i32, end_mask = 1 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false} : (tensor<?x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x3xf32>
  %c = "tfl.pad"(%b, %amounts) : (tensor<?x3xf32>, tensor<2x2xi32>) -> tensor<?x3xf32>
  %d = "tfl.transpose"(%c, %order) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %d : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @same_type_but_other_elements(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x2xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2x2xf32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<0> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<-1> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_3:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[SLICE:[-a-zA-Z0-9_.]+]] = "tfl.slice"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]]) : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
// CHECK-NEXT: %[[STRIDED_SLICE:[-a-zA-Z0-9_.]+]] = "tfl.strided_slice"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT_1]], %[[CONSTANT_1]]) <{begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
// CHECK-NEXT: %[[STRIDED_SLICE_1:[-a-zA-Z0-9_.]+]] = "tfl.strided_slice"(%[[ARG_0]], %[[CONSTANT]], %[[CONSTANT]], %[[CONSTANT_2]]) <{begin_mask = 1 : i32, ellipsis_mask = 0 : i32, end_mask = 1 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32}> : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
// CHECK-NEXT: %[[TRANSPOSE:[-a-zA-Z0-9_.]+]] = "tfl.transpose"(%[[ARG_1]], %[[CONSTANT_3]]) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[SLICE]], %[[STRIDED_SLICE]], %[[STRIDED_SLICE_1]], %[[TRANSPOSE]] : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2x2xf32>
// CHECK-NEXT: }
func.func @same_type_but_other_elements(%x: tensor<?xf32>, %square: tensor<2x2xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2x2xf32>) {
  %start = arith.constant dense<0> : tensor<1xi32>
  %one = arith.constant dense<1> : tensor<1xi32>
  %back = arith.constant dense<-1> : tensor<1xi32>
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %first = "tfl.slice"(%x, %start, %one) : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %head = "tfl.strided_slice"(%x, %start, %one, %one) {begin_mask = 0 : i32, end_mask = 0 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false} : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %reversed = "tfl.strided_slice"(%x, %start, %start, %back) {begin_mask = 1 : i32, end_mask = 1 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false} : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %turned = "tfl.transpose"(%square, %order) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %first, %head, %reversed, %turned : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @shapes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<?x3xf32>) -> (tensor<2xi64>, tensor<2xi32>, tensor<i32>) {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<i32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 3]> : tensor<2xi64>
// CHECK-NEXT: %[[SHAPE:[-a-zA-Z0-9_.]+]] = "tfl.shape"(%[[ARG_1]]) : (tensor<?x3xf32>) -> tensor<2xi32>
// CHECK-NEXT: return %[[CONSTANT_1]], %[[SHAPE]], %[[CONSTANT]] : tensor<2xi64>, tensor<2xi32>, tensor<i32>
// CHECK-NEXT: }
func.func @shapes(%x: tensor<2x3xf32>, %y: tensor<?x3xf32>) -> (tensor<2xi64>, tensor<2xi32>, tensor<i32>) {
  %known = "tfl.shape"(%x) : (tensor<2x3xf32>) -> tensor<2xi64>
  %unknown = "tfl.shape"(%y) : (tensor<?x3xf32>) -> tensor<2xi32>
  %rank = "tfl.rank"(%y) : (tensor<?x3xf32>) -> tensor<i32>
  return %known, %unknown, %rank : tensor<2xi64>, tensor<2xi32>, tensor<i32>
}
