// RUN: tfx-run %s | FileCheck %s

// A half goes to the even stored value, and what is out of range to the nearest end.
// CHECK: out0 {{.*}} 0 2 2 127
// CHECK: out1 {{.*}} -0.5 0.5 0.5 63
func.func @main() -> (tensor<4xi8>, tensor<4xf32>) {
  %x = arith.constant dense<[-0.25, 0.25, 0.75, 100.0]> : tensor<4xf32>
  %noted = "quantization.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %q = "quantization.qcast"(%noted) : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5:1>>
  %stored = "quantization.scast"(%q) : (tensor<4x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<4xi8>
  %real = "quantization.dcast"(%q) : (tensor<4x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<4xf32>
  return %stored, %real : tensor<4xi8>, tensor<4xf32>
}
