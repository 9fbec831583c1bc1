// RUN: tfx-opt %s -tfl-post-quantize="enable-no-side-effect=Pure=true" | FileCheck %s
// RUN: tfx-opt %s -tfl-post-quantize="emit-quant-adaptor-ops" | FileCheck %s --check-prefix=FLOAT
// RUN: not tfx-opt %s -tfl-post-quantize="enable-no-side-effect=Pure" 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: enable-no-side-effect must be as in 'MyOp=true,Other=false', but is 'Pure'

!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
!fine = tensor<2x!quant.uniform<i8:f32, 0.25>>
!tiny = tensor<2x!quant.uniform<i8:f32, 1.0e-8>>

// CHECK-LABEL: @entry(
// CHECK-SAME: tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
// CHECK-NEXT: %[[Y:.*]] = "tfl.relu"(%arg0)
// CHECK-NEXT: return %[[Y]]
// FLOAT: @entry(%arg0: tensor<2xf32>) -> tensor<2xf32>
func.func @entry(%x: !f) -> !f {
  %0 = "tfl.quantize"(%x) {qtype = !q} : (!f) -> !q
  %1 = "tfl.relu"(%0) : (!q) -> !q
  %2 = "tfl.quantize"(%1) {qtype = !fine} : (!q) -> !fine
  %3 = "tfl.dequantize"(%2) : (!fine) -> !f
  return %3 : !f
}

// CHECK-LABEL: func.func @callee(%arg0: tensor<2xf32>) -> tensor<2xf32>
func.func @callee(%x: !f) -> !f {
  %y_q = "tfl.quantize"(%x) {qtype = !q} : (!f) -> !q
  %y = "tfl.dequantize"(%y_q) : (!q) -> !f
  return %y : !f
}

// CHECK-LABEL: @caller
// CHECK-NOT: "Pure"
// CHECK: "Logs"
func.func @caller(%x: !f) -> !f {
  %0 = "tfl.custom"(%x) {custom_code = "Pure", custom_option = #tfl<const_bytes : "0x">} : (!f) -> !f
  %1 = "tfl.custom"(%x) {custom_code = "Logs", custom_option = #tfl<const_bytes : "0x">} : (!f) -> !f
  %2 = call @callee(%x) : (!f) -> !f
  return %2 : !f
}

// CHECK-LABEL: @scale_that_the_sum_cannot_write
// CHECK-NEXT: tfl.add
// CHECK-NEXT: "tfl.quantize"
func.func @scale_that_the_sum_cannot_write(%x: !q) -> !tiny {
  %0 = tfl.add %x, %x {fused_activation_function = "NONE"} : !q
  %1 = "tfl.quantize"(%0) {qtype = !tiny} : (!q) -> !tiny
  return %1 : !tiny
}

// CHECK-LABEL: @transposed_constant
// CHECK-NEXT: "tfl.pseudo_qconst"{{.*}}f32:1, {{.*}} dense<{{.}}[1, 4], [2, 5], [3, 6]]>
// CHECK-NEXT: return
func.func @transposed_constant() -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>> {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>} : () -> tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  %1 = "tfl.transpose"(%0, %order) : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2xi32>) -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return %1 : tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
}
