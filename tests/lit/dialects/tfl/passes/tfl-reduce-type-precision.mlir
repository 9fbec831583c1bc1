// RUN: tfx-opt %s --safe -tfl-reduce-type-precision --check-semantics | FileCheck %s

// CHECK-LABEL: @main
// CHECK: !quant.uniform<i4:f32, 2.500000e-01>>, value = dense<{{.*}}> : tensor<2x2xi4>
func.func @main(%x: tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, value = dense<[[7, -8], [0, 3]]> : tensor<2x2xi8>} : () -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>, tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, none) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
  return %y : tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
}

// CHECK-LABEL: @too_large
// CHECK: value = dense<{{.*}}> : tensor<2x2xi8>
func.func @too_large(%x: tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, value = dense<[[8, -8], [0, 3]]> : tensor<2x2xi8>} : () -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>, tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, none) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
  return %y : tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
}

// CHECK-LABEL: @plain
// CHECK-NEXT: dense<[-8, 7]> : tensor<2xi4>
// CHECK-NEXT: dense<[1, 2]> : tensor<2xi8>
func.func @plain() -> (tensor<2xf32>, tensor<2xi8>) {
  %cast = arith.constant dense<[-8, 7]> : tensor<2xi8>
  %returned = arith.constant dense<[1, 2]> : tensor<2xi8>
  %real = "tfl.cast"(%cast) : (tensor<2xi8>) -> tensor<2xf32>
  return %real, %returned : tensor<2xf32>, tensor<2xi8>
}
