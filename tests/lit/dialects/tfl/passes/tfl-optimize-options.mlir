// RUN: tfx-opt %s -tfl-optimize --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-optimize='enable-canonicalization=false disable-fuse-mul-and-fc enable-strict-qdq-mode' | FileCheck %s --check-prefix=OFF

// CHECK-LABEL: func.func @canonical_form(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<6xf32>) -> tensor<3x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 2]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT]]) : (tensor<6xf32>, tensor<2xi32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[RESHAPE]] : tensor<3x2xf32>
// CHECK-NEXT: }
// OFF-LABEL: func.func @canonical_form(
// OFF-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<6xf32>) -> tensor<3x2xf32> {
// OFF-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<[3, 2]> : tensor<2xi32>
// OFF-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2, 3]> : tensor<2xi32>
// OFF-NEXT: %[[RESHAPE:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[ARG_0]], %[[CONSTANT_1]]) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>
// OFF-NEXT: %[[RESHAPE_1:[-a-zA-Z0-9_.]+]] = "tfl.reshape"(%[[RESHAPE]], %[[CONSTANT]]) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
// OFF-NEXT: return %[[RESHAPE_1]] : tensor<3x2xf32>
// OFF-NEXT: }
func.func @canonical_form(%arg0: tensor<6xf32>) -> tensor<3x2xf32> {
  %cst = arith.constant dense<[2, 3]> : tensor<2xi32>
  %0 = "tfl.reshape"(%arg0, %cst) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[3, 2]> : tensor<2xi32>
  %1 = "tfl.reshape"(%0, %cst_0) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @scale_before_dense(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// CHECK-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}-8.000000e+00, -1.200000e+01, 4.000000e+00], [-4.000000e+00, -1.200000e+01, -8.000000e+00]]> : tensor<2x3xf32>
// CHECK-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[ARG_0]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// CHECK-NEXT: }
// OFF-LABEL: func.func @scale_before_dense(
// OFF-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x2xf32> {
// OFF-NEXT: %[[CONSTANT:[-a-zA-Z0-9_.]+]] = arith.constant dense<1.000000e+00> : tensor<2xf32>
// OFF-NEXT: %[[CONSTANT_1:[-a-zA-Z0-9_.]+]] = arith.constant dense<{{(\[\[)}}-4.000000e+00, 4.000000e+00, -1.000000e+00], [-2.000000e+00, 4.000000e+00, 2.000000e+00]]> : tensor<2x3xf32>
// OFF-NEXT: %[[CONSTANT_2:[-a-zA-Z0-9_.]+]] = arith.constant dense<[2.000000e+00, -3.000000e+00, -4.000000e+00]> : tensor<3xf32>
// OFF-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = tfl.mul(%[[ARG_0]], %[[CONSTANT_2]]) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
// OFF-NEXT: %[[FULLY_CONNECTED:[-a-zA-Z0-9_.]+]] = "tfl.fully_connected"(%[[MUL]], %[[CONSTANT_1]], %[[CONSTANT]]) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
// OFF-NEXT: return %[[FULLY_CONNECTED]] : tensor<2x2xf32>
// OFF-NEXT: }
func.func @scale_before_dense(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[2.000000e+00, -3.000000e+00, -4.000000e+00]> : tensor<3xf32>
  %0 = tfl.mul(%arg0, %cst) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %cst_0 = arith.constant dense<[[-4.000000e+00, 4.000000e+00, -1.000000e+00], [-2.000000e+00, 4.000000e+00, 2.000000e+00]]> : tensor<2x3xf32>
  %cst_1 = arith.constant dense<1.000000e+00> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %cst_0, %cst_1) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @round_trip(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %[[QUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.quantize"(%[[ARG_0]]) <{qtype = tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>
// CHECK-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[QUANTIZE]]) : (tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>) -> tensor<2xf32>
// CHECK-NEXT: return %[[DEQUANTIZE]] : tensor<2xf32>
// CHECK-NEXT: }
// OFF-LABEL: func.func @round_trip(
// OFF-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<2xf32> {
// OFF-NEXT: %[[QUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.quantize"(%[[ARG_0]]) <{qtype = tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>
// OFF-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[QUANTIZE]]) : (tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>) -> tensor<2xf32>
// OFF-NEXT: %[[QUANTIZE_1:[-a-zA-Z0-9_.]+]] = "tfl.quantize"(%[[DEQUANTIZE]]) <{qtype = tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>
// OFF-NEXT: %[[DEQUANTIZE_1:[-a-zA-Z0-9_.]+]] = "tfl.dequantize"(%[[QUANTIZE_1]]) : (tensor<2x!quant.uniform<i8{{(:)}}f32, 2.500000e-01>>) -> tensor<2xf32>
// OFF-NEXT: return %[[DEQUANTIZE_1]] : tensor<2xf32>
// OFF-NEXT: }
func.func @round_trip(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
  %1 = "tfl.dequantize"(%0) : (tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>) -> tensor<2xf32>
  %2 = "tfl.quantize"(%1) <{qtype = tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
  %3 = "tfl.dequantize"(%2) : (tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
