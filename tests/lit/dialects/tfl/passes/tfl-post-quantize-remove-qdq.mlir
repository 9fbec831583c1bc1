// RUN: tfx-opt %s -tfl-post-quantize-remove-qdq --check-semantics | FileCheck %s

!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>

// CHECK-LABEL: @volatile
// CHECK: %[[WHOLE:.*]] = "tfl.floor"
// CHECK-NEXT: return %[[WHOLE]]
func.func @volatile(%stored: !q) -> !f {
  %x = "tfl.dequantize"(%stored) : (!q) -> !f
  %whole = "tfl.floor"(%x) : (!f) -> !f
  %y_q = "tfl.quantize"(%whole) {qtype = !q, volatile} : (!f) -> !q
  %y = "tfl.dequantize"(%y_q) : (!q) -> !f
  return %y : !f
}

// CHECK-LABEL: @asked_for
// CHECK-NEXT: "tfl.quantize"
// CHECK-NEXT: "tfl.dequantize"
func.func @asked_for(%x: !f) -> !f {
  %y_q = "tfl.quantize"(%x) {qtype = !q} : (!f) -> !q
  %y = "tfl.dequantize"(%y_q) : (!q) -> !f
  return %y : !f
}
