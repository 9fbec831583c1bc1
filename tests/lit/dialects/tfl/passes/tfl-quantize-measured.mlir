// RUN: tfx-opt %s --safe -tfl-prepare-quantize="quantize-signed post-training-quantize" -tfl-quantize -tfl-post-quantize-remove-qdq -tfl-runtime-verify --check-semantics --check-tolerance=0.05 | FileCheck %s

// A sine bounds each input, so that the ranges are true of whatever the check makes up.
!f = tensor<4x2xf32>
!both = tensor<8x2xf32>

// CHECK-LABEL: @operands_take_the_scale_of_a_concatenation
// CHECK: %[[X:.*]] = "tfl.quantize"
// CHECK-NEXT: %[[SUM:.*]] = tfl.add %[[X]], %[[X]]
// CHECK-NEXT: "tfl.concatenation"(%[[X]], %[[SUM]])
func.func @operands_take_the_scale_of_a_concatenation(%any: !f) -> !both {
  %0 = "tfl.sin"(%any) : (!f) -> !f
  %x = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
  %1 = tfl.add %x, %x {fused_activation_function = "NONE"} : !f
  %sum = "quantfork.stats"(%1) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (!f) -> !f
  %2 = "tfl.concatenation"(%x, %sum) {axis = 0 : i32, fused_activation_function = "NONE"} : (!f, !f) -> !both
  %all = "quantfork.stats"(%2) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (!both) -> !both
  return %all : !both
}

// If x took the range of the maximum, the product would lose its negative values too.
// CHECK-LABEL: @other_readers_are_not_clipped
// CHECK: %[[X:.*]] = "tfl.quantize"(%{{.*}}) <{qtype = tensor<4x2x!quant.uniform<i8:f32, 0.0078431372549019607:-1>>}>
// CHECK: %[[NARROW:.*]] = "tfl.quantize"(%[[X]])
// CHECK: "tfl.maximum"(%[[NARROW]],
// CHECK: tfl.mul(%[[X]],
func.func @other_readers_are_not_clipped(%any: !f) -> !f {
  %half = arith.constant dense<0.5> : !f
  %0 = "tfl.sin"(%any) : (!f) -> !f
  %x = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
  %1 = "tfl.maximum"(%x, %half) : (!f, !f) -> !f
  %top = "quantfork.stats"(%1) {layerStats = dense<[0.5, 1.0]> : tensor<2xf32>} : (!f) -> !f
  %2 = tfl.mul %x, %top {fused_activation_function = "NONE"} : !f
  %y = "quantfork.stats"(%2) {layerStats = dense<[-0.5, 1.0]> : tensor<2xf32>} : (!f) -> !f
  return %y : !f
}

// CHECK-LABEL: @unmeasured_or_infinite
// CHECK-NOT: quant
// CHECK: return
func.func @unmeasured_or_infinite(%any: !f) -> (!f, !f) {
  %w = arith.constant dense<[[0.3, -0.7], [0.1, 0.9]]> : tensor<2x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.sin"(%any) : (!f) -> !f
  %x = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
  %1 = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, none) -> !f
  %2 = "tfl.log"(%x) : (!f) -> !f
  %y = "quantfork.stats"(%2) {layerStats = dense<[0xFF800000, 0.0]> : tensor<2xf32>} : (!f) -> !f
  return %1, %y : !f, !f
}

// CHECK-LABEL: @inside_a_loop
// CHECK: "tfl.while"
// CHECK: tfl.less
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"
// CHECK: %[[STATE:.*]] = "tfl.quantize"(%arg
// CHECK: %[[NEXT:.*]] = "tfl.fully_connected"(%[[STATE]], %[[W]],
// CHECK: "tfl.dequantize"(%[[NEXT]])
func.func @inside_a_loop(%any: !f) -> !f {
  %w = arith.constant dense<[[0.1, -0.9], [0.9, 0.1]]> : tensor<2x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %zero = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %two = arith.constant dense<2> : tensor<i32>
  %first = "tfl.cos"(%any) : (!f) -> !f
  %last:2 = "tfl.while"(%zero, %first) ({
  ^bb0(%i: tensor<i32>, %state: !f):
    %more = "tfl.less"(%i, %two) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %state: !f):
    %x = "quantfork.stats"(%state) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
    %0 = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, tensor<2x2xf32>, none) -> !f
    %y = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next, %y) : (tensor<i32>, !f) -> ()
  }) : (tensor<i32>, !f) -> (tensor<i32>, !f)
  return %last#1 : !f
}
