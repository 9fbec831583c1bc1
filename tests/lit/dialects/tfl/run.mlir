// RUN: tfx-opt %s -o %t.tflite
// RUN: tfx-run %t.tflite | FileCheck %s
// RUN: tfx-opt %t.tflite -canonicalize -cse --check-semantics -o %t.same.tflite 2>&1 | FileCheck %s --check-prefix=KEPT
// RUN: tfx-inspect summary %t.tflite | FileCheck %s --check-prefix=SUMMARY
// RUN: tfx-inspect diff %t.tflite %t.tflite
// RUN: tfx-inspect view %t.tflite -o %t.html

// 1.25 is 2.5 steps, which round away from zero to 3. Twice 100 steps saturates at 127.
// CHECK: out0 {{.*}} 3 -3 63.5
// KEPT: @main kept its results through 2 of 2 passes
// SUMMARY: tfl.quantize
!halves = tensor<3x!quant.uniform<i8:f32, 0.5>>
func.func @main() -> tensor<3xf32> {
  %real = arith.constant dense<[1.25, -1.25, 50.0]> : tensor<3xf32>
  %stored = "tfl.quantize"(%real) {qtype = !halves} : (tensor<3xf32>) -> !halves
  %sum = "tfl.add"(%stored, %stored) {fused_activation_function = "NONE"} : (!halves, !halves) -> !halves
  %result = "tfl.dequantize"(%sum) : (!halves) -> tensor<3xf32>
  return %result : tensor<3xf32>
}
