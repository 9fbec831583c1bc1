// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @fake_quant_with_min_max_args(
// CHECK: stablehlo.floor
func.func @fake_quant_with_min_max_args(%arg0: tensor<9x2xf32>) -> tensor<9x2xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%arg0) <{max = 0.899999976 : f32, min = -1.100000e+00 : f32, narrow_range = true, num_bits = 8 : i64}> : (tensor<9x2xf32>) -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}

// CHECK-LABEL: func @fake_quant_with_min_max_vars(
// CHECK: stablehlo.floor
func.func @fake_quant_with_min_max_vars(%arg0: tensor<9x2xf32>, %arg1: tensor<f32>, %arg2: tensor<f32>) -> tensor<9x2xf32> {
  %0 = "tf.FakeQuantWithMinMaxVars"(%arg0, %arg1, %arg2) <{narrow_range = true, num_bits = 8 : i64}> : (tensor<9x2xf32>, tensor<f32>, tensor<f32>) -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}

// CHECK-LABEL: func @fake_quant_with_min_max_vars_per_channel(
// CHECK: stablehlo.floor
func.func @fake_quant_with_min_max_vars_per_channel(%arg0: tensor<9x2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>) -> tensor<9x2xf32> {
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%arg0, %arg1, %arg2) <{narrow_range = true, num_bits = 8 : i64}> : (tensor<9x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}

// CHECK-LABEL: func @quantize_and_dequantize_v2(
// CHECK: stablehlo.reduce
func.func @quantize_and_dequantize_v2(%arg0: tensor<9x2xf32>, %arg1: tensor<f32>, %arg2: tensor<f32>) -> tensor<9x2xf32> {
  %0 = "tf.QuantizeAndDequantizeV2"(%arg0, %arg1, %arg2) <{narrow_range = true, num_bits = 8 : i64, range_given = false, round_mode = "HALF_UP", signed_input = false}> : (tensor<9x2xf32>, tensor<f32>, tensor<f32>) -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}

// CHECK-LABEL: func @quantize_and_dequantize_v3(
// CHECK: stablehlo.reduce
func.func @quantize_and_dequantize_v3(%arg0: tensor<3x5xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>) -> tensor<3x5xf32> {
  %cst = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.QuantizeAndDequantizeV3"(%arg0, %arg1, %arg2, %cst) <{axis = 0 : i64, range_given = false, signed_input = false}> : (tensor<3x5xf32>, tensor<3xf32>, tensor<3xf32>, tensor<i32>) -> tensor<3x5xf32>
  return %0 : tensor<3x5xf32>
}

// CHECK-LABEL: func @quantize_and_dequantize_v4(
// CHECK: stablehlo.reduce
func.func @quantize_and_dequantize_v4(%arg0: tensor<9x2xf32>, %arg1: tensor<f32>, %arg2: tensor<f32>) -> tensor<9x2xf32> {
  %0 = "tf.QuantizeAndDequantizeV4"(%arg0, %arg1, %arg2) <{axis = 1 : i64, narrow_range = true, num_bits = 8 : i64, range_given = false, signed_input = false}> : (tensor<9x2xf32>, tensor<f32>, tensor<f32>) -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}
