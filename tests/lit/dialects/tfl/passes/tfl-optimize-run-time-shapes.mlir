// RUN: tfx-opt %s -tfl-optimize --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @leading_axes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x?x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[ARG_1]], %[[NO_VALUE]]) <{fused_activation_function = "RELU", keep_num_dims = true, weights_format = "DEFAULT"}> : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x?x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<?x?x2xf32>
// CHECK-NEXT: }
func.func @leading_axes(%x: tensor<?x?x3xf32>, %w: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
  %shape = "tfl.shape"(%x) : (tensor<?x?x3xf32>) -> tensor<3xi32>
  %axes = arith.constant dense<[0, 1]> : tensor<2xi32>
  %leading = "tfl.gather"(%shape, %axes) {axis = 0 : i32} : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
  %units = arith.constant dense<2> : tensor<1xi32>
  %wanted = "tfl.concatenation"(%leading, %units) {fused_activation_function = "NONE", axis = 0 : i32} : (tensor<2xi32>, tensor<1xi32>) -> tensor<3xi32>
  %bias = "tfl.no_value"() {value} : () -> none
  %rows = "tfl.fully_connected"(%x, %w, %bias) {fused_activation_function = "RELU", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x2xf32>
  %y = "tfl.reshape"(%rows, %wanted) : (tensor<?x2xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
  return %y : tensor<?x?x2xf32>
}

// CHECK-LABEL: func.func @swapped_axes(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x?x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[SHAPE:[-a-zA-Z0-9_.]+]] = "tfl.shape"(%[[ARG_0]]) : (tensor<?x?x3xf32>) -> tensor<3xi32>
// CHECK-NEXT: %[[GATHER:[-a-zA-Z0-9_.]+]] = "tfl.gather"(%[[SHAPE]], %[[CONSTANT_1]]) <{axis = 0 : i32}> : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
// CHECK-NEXT: %[[CONCATENATION:[-a-zA-Z0-9_.]+]] = "tfl.concatenation"(%[[GATHER]], %[[CONSTANT]]) <{axis = 0 : i32, fused_activation_function = "NONE"}> : (tensor<2xi32>, tensor<1xi32>) -> tensor<3xi32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[ARG_1]], %[[NO_VALUE]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x2xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[FULLY_CONNECTED]], %[[CONCATENATION]]) : (tensor<?x2xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<?x?x2xf32>
// CHECK-NEXT: }
func.func @swapped_axes(%x: tensor<?x?x3xf32>, %w: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
  %shape = "tfl.shape"(%x) : (tensor<?x?x3xf32>) -> tensor<3xi32>
  %axes = arith.constant dense<[1, 0]> : tensor<2xi32>
  %leading = "tfl.gather"(%shape, %axes) {axis = 0 : i32} : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
  %units = arith.constant dense<2> : tensor<1xi32>
  %wanted = "tfl.concatenation"(%leading, %units) {fused_activation_function = "NONE", axis = 0 : i32} : (tensor<2xi32>, tensor<1xi32>) -> tensor<3xi32>
  %bias = "tfl.no_value"() {value} : () -> none
  %rows = "tfl.fully_connected"(%x, %w, %bias) {fused_activation_function = "RELU", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x2xf32>
  %y = "tfl.reshape"(%rows, %wanted) : (tensor<?x2xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
  return %y : tensor<?x?x2xf32>
}

// CHECK-LABEL: func.func @axes_of_another(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<?x?x3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<?x?x3xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
// CHECK-NEXT: %[[NO_VALUE:[-a-zA-Z0-9_.]+]] = "tfl.no_value"() <{value}> : () -> none
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<2> : tensor<1xi32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[0, 1]> : tensor<2xi32>
// CHECK-NEXT: %[[SHAPE:[-a-zA-Z0-9_.]+]] = "tfl.shape"(%[[ARG_1]]) : (tensor<?x?x3xf32>) -> tensor<3xi32>
// CHECK-NEXT: %[[GATHER:[-a-zA-Z0-9_.]+]] = "tfl.gather"(%[[SHAPE]], %[[CONSTANT_1]]) <{axis = 0 : i32}> : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
// CHECK-NEXT: %[[CONCATENATION:[-a-zA-Z0-9_.]+]] = "tfl.concatenation"(%[[GATHER]], %[[CONSTANT]]) <{axis = 0 : i32, fused_activation_function = "NONE"}> : (tensor<2xi32>, tensor<1xi32>) -> tensor<3xi32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[ARG_2]], %[[NO_VALUE]]) <{fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x2xf32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[FULLY_CONNECTED]], %[[CONCATENATION]]) : (tensor<?x2xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<?x?x2xf32>
// CHECK-NEXT: }
func.func @axes_of_another(%x: tensor<?x?x3xf32>, %other: tensor<?x?x3xf32>, %w: tensor<2x3xf32>) -> tensor<?x?x2xf32> {
  %shape = "tfl.shape"(%other) : (tensor<?x?x3xf32>) -> tensor<3xi32>
  %axes = arith.constant dense<[0, 1]> : tensor<2xi32>
  %leading = "tfl.gather"(%shape, %axes) {axis = 0 : i32} : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
  %units = arith.constant dense<2> : tensor<1xi32>
  %wanted = "tfl.concatenation"(%leading, %units) {fused_activation_function = "NONE", axis = 0 : i32} : (tensor<2xi32>, tensor<1xi32>) -> tensor<3xi32>
  %bias = "tfl.no_value"() {value} : () -> none
  %rows = "tfl.fully_connected"(%x, %w, %bias) {fused_activation_function = "RELU", weights_format = "DEFAULT", keep_num_dims = false} : (tensor<?x?x3xf32>, tensor<2x3xf32>, none) -> tensor<?x2xf32>
  %y = "tfl.reshape"(%rows, %wanted) : (tensor<?x2xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
  return %y : tensor<?x?x2xf32>
}
