// RUN: tfx-opt %s -split-input-file --check-semantics -stablehlo-test-lift-quantizable-spots-as-functions-with-quantization-specs=quantization-specs=static-range-ptq-to-all -tf-stablehlo-quantize-composite-functions | FileCheck %s

!x = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!y = tensor<1x2x!quant.uniform<i8:f32, 64.0:-128>>

// The result's type holds no negative number, so it does the work of the ReLU.
// CHECK-LABEL: func @clipped_by_its_type
// CHECK: stablehlo.constant() <{value = dense<[3, -4]> : tensor<2xi32>}>
// CHECK: func private @quantized_dot_general_with_bias_and_relu_fn_1
// CHECK-NOT: stablehlo.maximum
// CHECK: %[[SUMS:.*]] = stablehlo.add {{.*}} : tensor<1x2x!quant.uniform<i32:f32:1, {5.000000e-01,5.000000e-01}>>
// CHECK-NEXT: stablehlo.uniform_quantize %[[SUMS]]
func.func @clipped_by_its_type(%stored: !x) -> !y {
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %bias = stablehlo.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2xf32>
  %x = "quantization.dcast"(%stored) : (!x) -> tensor<1x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.broadcast_in_dim %bias, dims = [1] : (tensor<2xf32>) -> tensor<1x2xf32>
  %2 = stablehlo.add %0, %1 : tensor<1x2xf32>
  %3 = stablehlo.maximum %2, %zero : tensor<1x2xf32>
  %y = "quantization.qcast"(%3) : (tensor<1x2xf32>) -> !y
  return %y : !y
}

// -----

!x = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!y = tensor<2x!quant.uniform<i8:f32, 64.0>>

// Here it does not, and the reshape after the call works on integers.
// CHECK-LABEL: func @activation_stays
// CHECK: %[[CALL:.*]] = call @quantized_dot_general_with_relu_fn_1
// CHECK-NEXT: stablehlo.reshape %[[CALL]]
// CHECK: func private @quantized_dot_general_with_relu_fn_1
// CHECK: %[[REAL:.*]] = stablehlo.uniform_dequantize
// CHECK-NEXT: stablehlo.maximum %[[REAL]]
func.func @activation_stays(%stored: !x) -> !y {
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2xf32>
  %x = "quantization.dcast"(%stored) : (!x) -> tensor<1x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.maximum %0, %zero : tensor<1x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x2xf32>) -> tensor<2xf32>
  %y = "quantization.qcast"(%2) : (tensor<2xf32>) -> !y
  return %y : !y
}

// -----

// With no range for its input, a call keeps its floats.
// CHECK-LABEL: func @unmeasured
// CHECK-NEXT: %[[W:.*]] = stablehlo.constant dense<{{.*}}> : tensor<2x2xf32>
// CHECK-NEXT: call @composite_dot_general_fn_1(%arg0, %[[W]])
func.func @unmeasured(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
