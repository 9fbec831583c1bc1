// RUN: tfx-opt %s -tfl-default-quant="default-min=-128 default-max=127 is-signed" -tfl-quantize | FileCheck %s
// RUN: not tfx-opt %s -tfl-default-quant="default-min=2" 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: default-min and default-max must be a range, not 2.0 to 1.0

!f = tensor<1x2xf32>

// CHECK-LABEL: @main
// CHECK: "tfl.fully_connected"{{.*}} : (tensor<1x2x!quant.uniform<i8:f32, 5.000000e-01>>,
// CHECK-SAME: tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {1.000000e+00,2.000000e+00}>>,
// CHECK-SAME: tensor<2x!quant.uniform<i32:f32:0, {5.000000e-01,1.000000e+00}>>)
// CHECK-SAME: -> tensor<1x2x!quant.uniform<i8:f32, 1.000000e+00>>
// CHECK-NEXT: "tfl.softmax"{{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 3.906250e-03:-128>>
func.func @main(%any: !f) -> !f {
  %x_q = "tfl.quantize"(%any) {qtype = tensor<1x2x!quant.uniform<i8:f32, 0.5>>} : (!f) -> tensor<1x2x!quant.uniform<i8:f32, 0.5>>
  %x = "tfl.dequantize"(%x_q) : (tensor<1x2x!quant.uniform<i8:f32, 0.5>>) -> !f
  %w = arith.constant dense<[[127.0, -3.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f
  %1 = "tfl.softmax"(%0) {beta = 1.0 : f32} : (!f) -> !f
  return %1 : !f
}
