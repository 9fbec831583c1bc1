// RUN: tfx-opt %s -o %t
// RUN: tfx-opt %s -tfl-runtime-verify -verify-diagnostics

!bias = tensor<2x!quant.uniform<i32:f32, 0.5>>
func.func @f(%wide: tensor<2xf64>, %deep: tensor<2x1x1x1x1x1x2xf32>, %row: tensor<2xf32>) {
  // expected-error @+1 {{'tfl.sin' op operand #0 must be tensor of 32-bit float values, but got 'tensor<2xf64>'}}
  %0 = "tfl.sin"(%wide) : (tensor<2xf64>) -> tensor<2xf64>
  // expected-error @+1 {{Operands do not have valid shapes}}
  %1 = tfl.sub(%deep, %row) {fused_activation_function = "NONE"} : (tensor<2x1x1x1x1x1x2xf32>, tensor<2xf32>) -> tensor<2x1x1x1x1x1x2xf32>
  // Equal shapes may have any rank, and a constant any type.
  %2 = tfl.sub %deep, %deep {fused_activation_function = "NONE"} : tensor<2x1x1x1x1x1x2xf32>
  %3 = "tfl.pseudo_qconst"() <{qtype = !bias, value = dense<1> : tensor<2xi32>}> : () -> !bias
  return
}
