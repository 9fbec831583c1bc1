// RUN: tfx-opt %s -tf-optimize-graph -tf-stablehlo-merge-fusion-with-dequantize 2>&1 | FileCheck %s
// RUN: tfx-opt %s -tf-optimize-graph -tf-stablehlo-merge-fusion-with-dequantize --safe --check-semantics | FileCheck %s --check-prefix=SAFE

!wide = tensor<8x!quant.uniform<i16:f32, 0.5>>
!narrow = tensor<8x!quant.uniform<i8:f32, 0.5>>

// CHECK: warning: a value is no longer clipped
// CHECK: warning: a function is given the activation in its name
// CHECK-LABEL: func @clips
// CHECK-NEXT: stablehlo.uniform_dequantize %arg0
// SAFE-LABEL: func @clips
// SAFE-NEXT: stablehlo.uniform_quantize %arg0
func.func @clips(%x: !wide) -> tensor<8xf32> {
  %0 = stablehlo.uniform_quantize %x : (!wide) -> !narrow
  %1 = stablehlo.uniform_dequantize %0 : (!narrow) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

func.func @calls(%x: !wide) -> tensor<8xf32> {
  %0 = call @quantized_relu_fn(%x) : (!wide) -> !narrow
  %1 = stablehlo.uniform_dequantize %0 : (!narrow) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: func private @quantized_relu_fn
// CHECK: chlo.broadcast_maximum
// SAFE-LABEL: func private @quantized_relu_fn
// SAFE-DAG: dense<-6.400000e+01>
// SAFE-DAG: dense<6.350000e+01>
// SAFE: stablehlo.clamp
func.func private @quantized_relu_fn(%x: !wide) -> !narrow {
  %0 = stablehlo.uniform_quantize %x : (!wide) -> !narrow
  return %0 : !narrow
}
