// RUN: tfx-opt %s -hlo-expand-fake-quantization --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @narrow
// CHECK-NOT: quant.uniform
// CHECK: stablehlo.constant dense<-7.000000e+00>
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: quant.uniform
func.func @narrow(%x: tensor<16xf32>) -> tensor<16xf32> {
  %stored = stablehlo.uniform_quantize %x : (tensor<16xf32>) -> tensor<16x!quant.uniform<i8<-7:7>:f32, 0.125:-1>>
  %y = stablehlo.uniform_dequantize %stored : (tensor<16x!quant.uniform<i8<-7:7>:f32, 0.125:-1>>) -> tensor<16xf32>
  return %y : tensor<16xf32>
}

// CHECK-LABEL: func.func @per_axis
// CHECK: stablehlo.broadcast_in_dim %{{.*}}, dims = [1]
// CHECK-NOT: quant.uniform
func.func @per_axis(%x: tensor<8x2xf32>) -> tensor<8x2xf32> {
  %stored = stablehlo.uniform_quantize %x : (tensor<8x2xf32>) -> tensor<8x2x!quant.uniform<u8:f32:1, {0.25:128, 0.001:3}>>
  %y = stablehlo.uniform_dequantize %stored : (tensor<8x2x!quant.uniform<u8:f32:1, {0.25:128, 0.001:3}>>) -> tensor<8x2xf32>
  return %y : tensor<8x2xf32>
}

// CHECK-LABEL: func.func @open_size
// CHECK: stablehlo.uniform_dequantize
func.func @open_size(%x: tensor<?xf32>) -> tensor<?xf32> {
  %stored = stablehlo.uniform_quantize %x : (tensor<?xf32>) -> tensor<?x!quant.uniform<i8:f32, 0.5>>
  %y = stablehlo.uniform_dequantize %stored : (tensor<?x!quant.uniform<i8:f32, 0.5>>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
