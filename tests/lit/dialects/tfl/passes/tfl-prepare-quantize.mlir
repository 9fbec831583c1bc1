// RUN: tfx-opt %s --safe -tfl-prepare-quantize="quantize-signed" --check-semantics --check-tolerance=0.02 | FileCheck %s

!f = tensor<1x2xf32>
!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>

// CHECK-LABEL: @weights_and_bias
// CHECK-DAG: tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {1.000000e+00,2.000000e+00}>>
// CHECK-DAG: tensor<2x!quant.uniform<i32:f32:0, {5.000000e-01,1.000000e+00}>>
// CHECK: tfl.fully_connected
func.func @weights_and_bias(%stored: !q) -> !f {
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %w = arith.constant dense<[[127.0, -3.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f
  return %y : !f
}

// The second bias would not fit in 32 bits, so its channel's steps grow.
// CHECK-LABEL: @large_bias
// CHECK-DAG: tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {1.000000e+00,8.0000000074505806}>>
// CHECK-DAG: tensor<2x!quant.uniform<i32:f32:0, {5.000000e-01,4.0000000037252903}>>
// CHECK: tfl.fully_connected
func.func @large_bias(%stored: !q) -> !f {
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %w = arith.constant dense<[[127.0, -3.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[1.5, 4294967296.0]> : tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f
  return %y : !f
}

// CHECK-LABEL: @fixed_scale_goes_through_a_reshape
// CHECK: tfl.logistic
// CHECK-NEXT: tensor<1x2x!quant.uniform<i8:f32, 3.906250e-03:-128>>
// CHECK: tfl.reshape
// CHECK-NEXT: tensor<2x!quant.uniform<i8:f32, 3.906250e-03:-128>>
func.func @fixed_scale_goes_through_a_reshape(%stored: tensor<1x2x!quant.uniform<i8:f32, 0.005>>) -> tensor<2xf32> {
  %x = "tfl.dequantize"(%stored) : (tensor<1x2x!quant.uniform<i8:f32, 0.005>>) -> !f
  %shape = arith.constant dense<2> : tensor<1xi32>
  %0 = "tfl.logistic"(%x) : (!f) -> !f
  %1 = "tfl.reshape"(%0, %shape) : (!f, tensor<1xi32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// Neither range holds the other.
// CHECK-LABEL: @concatenation_holds_both
// CHECK: tfl.concatenation
// CHECK-NEXT: tensor<2x2x!quant.uniform<i8:f32, 1.000000e+00:-1>>
func.func @concatenation_holds_both(%a: tensor<1x2x!quant.uniform<i8:f32, 0.5:-128>>, %b: tensor<1x2x!quant.uniform<i8:f32, 0.5:127>>) -> tensor<2x2xf32> {
  %x = "tfl.dequantize"(%a) : (tensor<1x2x!quant.uniform<i8:f32, 0.5:-128>>) -> !f
  %y = "tfl.dequantize"(%b) : (tensor<1x2x!quant.uniform<i8:f32, 0.5:127>>) -> !f
  %0 = "tfl.concatenation"(%x, %y) {axis = 0 : i32, fused_activation_function = "NONE"} : (!f, !f) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @nothing_is_clipped_to_a_neighbour
// CHECK-NOT: "tfl.quantize"
// CHECK: return
func.func @nothing_is_clipped_to_a_neighbour(%stored: !q, %unknown: !f) -> (!f, !f) {
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %large = arith.constant dense<1000.0> : !f
  %0 = "tfl.maximum"(%x, %unknown) : (!f, !f) -> !f
  %1 = "tfl.maximum"(%x, %large) : (!f, !f) -> !f
  return %0, %1 : !f, !f
}

// CHECK-LABEL: @unsigned_becomes_signed
// CHECK-NEXT: tensor<1x2x!quant.uniform<i8:f32, 5.000000e-01:-28>>
func.func @unsigned_becomes_signed(%x: !f) -> !f {
  %y_q = "tfl.quantize"(%x) {qtype = tensor<1x2x!quant.uniform<u8:f32, 0.5:100>>} : (!f) -> tensor<1x2x!quant.uniform<u8:f32, 0.5:100>>
  %y = "tfl.dequantize"(%y_q) : (tensor<1x2x!quant.uniform<u8:f32, 0.5:100>>) -> !f
  return %y : !f
}

// CHECK-LABEL: @axis_moves
// CHECK: tfl.transpose
// CHECK-NEXT: tensor<2x1x!quant.uniform<i8:f32:0, {5.000000e-01,2.500000e-01}>>
func.func @axis_moves(%stored: tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x1xf32> {
  %x = "tfl.dequantize"(%stored) : (tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> !f
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.transpose"(%x, %order) : (!f, tensor<2xi32>) -> tensor<2x1xf32>
  return %0 : tensor<2x1xf32>
}
