// RUN: tfx-opt %s -split-input-file -stablehlo-legalize-quant-to-math -verify-diagnostics --check-semantics | FileCheck %s

!input = !quant.uniform<i8:f32, 0.25:-3>
!weight = !quant.uniform<i8<-127:127>:f32, 0.5>
!sum = !quant.uniform<i32:f32, 0.125>

// The padding is the zero point, and what that adds to each sum is known beforehand.
// CHECK-LABEL: func @convolution
// CHECK: stablehlo.round_nearest_even
// CHECK: %[[ZERO:.*]] = stablehlo.constant dense<-3> : tensor<i8>
// CHECK: stablehlo.pad %{{.*}}, %[[ZERO]], low = [0, 1, 0], high = [0, 0, 0]
// CHECK: stablehlo.convolution{{.*}} : (tensor<1x5x1xi8>, tensor<2x1x2xi8>) -> tensor<1x4x2xi32>
// CHECK: stablehlo.constant dense<[4, 6]> : tensor<2xi32>
func.func @convolution(%x: tensor<1x4x1xf32>) -> tensor<1x4x2xf32> {
  %w = stablehlo.constant() <{value = dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi8>}> : () -> tensor<2x1x2x!weight>
  %0 = stablehlo.uniform_quantize %x : (tensor<1x4x1xf32>) -> tensor<1x4x1x!input>
  %1 = stablehlo.convolution(%0, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x1x!input>, tensor<2x1x2x!weight>) -> tensor<1x4x2x!sum>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<1x4x2x!sum>) -> tensor<1x4x2xf32>
  return %2 : tensor<1x4x2xf32>
}

// CHECK-LABEL: func @weights_only
// CHECK: stablehlo.optimization_barrier %{{.*}} : tensor<2x2xi8>
// CHECK: stablehlo.dot %{{.*}} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
func.func @weights_only(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant() <{value = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>}> : () -> tensor<2x2x!weight>
  %0 = stablehlo.dot %x, %w : (tensor<1x2xf32>, tensor<2x2x!weight>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

// CHECK-LABEL: func @calls
// CHECK: call @moves(%{{.*}}) : (tensor<4xi8>) -> tensor<2x2xi8>
func.func @calls(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!input>
  %1 = call @moves(%0) : (tensor<4x!input>) -> tensor<2x2x!input>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<2x2x!input>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: func private @moves
// CHECK-NEXT: stablehlo.reshape %arg0 : (tensor<4xi8>) -> tensor<2x2xi8>
// CHECK-NEXT: return
func.func private @moves(%x: tensor<4x!input>) -> tensor<2x2x!input> {
  %0 = stablehlo.reshape %x : (tensor<4x!input>) -> tensor<2x2x!input>
  return %0 : tensor<2x2x!input>
}

// -----

func.func @foreign(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32> {
  // expected-error@+1 {{failed to legalize operation 'mhlo.uniform_dequantize': it is no op of StableHLO}}
  %0 = mhlo.uniform_dequantize %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
