// RUN: tfx-opt %s -tfl-store-quantized-weights --check-semantics | FileCheck %s

!nibbles = tensor<3x!quant.uniform<i4:f32, 0.5>>
!bytes = tensor<3x!quant.uniform<i8:f32, 0.5>>

// CHECK-LABEL: @main
// CHECK-NEXT: "tfl.pseudo_qconst"{{.*}}value = dense<[2, -5, 7]> : tensor<3xi4>
// CHECK-NEXT: "tfl.quantize"(%arg0)
func.func @main(%x: tensor<3xf32>) -> (!nibbles, !bytes) {
  %w = "tf.Const"() {value = dense<[1.0, -2.5, 9.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %a = "tfl.quantize"(%w) {qtype = !nibbles} : (tensor<3xf32>) -> !nibbles
  %b = "tfl.quantize"(%x) {qtype = !bytes} : (tensor<3xf32>) -> !bytes
  return %a, %b : !nibbles, !bytes
}
