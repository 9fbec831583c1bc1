// RUN: tfx-opt %s --safe -tfl-prepare-quantize="quantize-signed post-training-quantize" -tfl-quantize -tfl-post-quantize-remove-qdq | FileCheck %s

!s = tensor<f32>

// The step is less than half the scale, so a quantized sum would never grow.
// CHECK-LABEL: @float_counter
// CHECK: tfl.less(%{{.*}}) : (tensor<f32>, tensor<f32>) -> tensor<i1>
// CHECK: tfl.add %{{.*}} : tensor<f32>
// CHECK: "tfl.tanh"(%{{.*}}) : (tensor<!quant.uniform
func.func @float_counter(%start: !s, %first: !s) -> !s {
  %step = arith.constant dense<0.1> : !s
  %end = arith.constant dense<100.0> : !s
  %last:2 = "tfl.while"(%start, %first) ({
  ^bb0(%time: !s, %state: !s):
    %t = "quantfork.stats"(%time) {layerStats = dense<[0.0, 100.0]> : tensor<2xf32>} : (!s) -> !s
    %more = "tfl.less"(%t, %end) : (!s, !s) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%time: !s, %state: !s):
    %t = "quantfork.stats"(%time) {layerStats = dense<[0.0, 100.0]> : tensor<2xf32>} : (!s) -> !s
    %x = "quantfork.stats"(%state) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!s) -> !s
    %0 = tfl.add %t, %step {fused_activation_function = "NONE"} : !s
    %later = "quantfork.stats"(%0) {layerStats = dense<[0.0, 100.0]> : tensor<2xf32>} : (!s) -> !s
    %1 = "tfl.tanh"(%x) : (!s) -> !s
    %y = "quantfork.stats"(%1) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!s) -> !s
    "tfl.yield"(%later, %y) : (!s, !s) -> ()
  }) : (!s, !s) -> (!s, !s)
  return %last#1 : !s
}

// CHECK-LABEL: @also_counted
// CHECK: tfl.logical_and
// CHECK: "tfl.tanh"(%{{.*}}) : (tensor<!quant.uniform
func.func @also_counted(%count: tensor<i32>, %first: !s) -> !s {
  %one = arith.constant dense<1> : tensor<i32>
  %small = arith.constant dense<0.5> : !s
  %last:2 = "tfl.while"(%count, %first) ({
  ^bb0(%left: tensor<i32>, %state: !s):
    %has_turns = "tfl.greater"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %is_large = "tfl.greater"(%state, %small) : (!s, !s) -> tensor<i1>
    %more = tfl.logical_and %has_turns, %is_large : tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%left: tensor<i32>, %state: !s):
    %x = "quantfork.stats"(%state) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!s) -> !s
    %0 = "tfl.tanh"(%x) : (!s) -> !s
    %y = "quantfork.stats"(%0) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!s) -> !s
    %fewer = tfl.sub %left, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%fewer, %y) : (tensor<i32>, !s) -> ()
  }) : (tensor<i32>, !s) -> (tensor<i32>, !s)
  return %last#1 : !s
}

// CHECK-LABEL: @arithmetic_on_a_size
// CHECK-NOT: quant
// CHECK: return
func.func @arithmetic_on_a_size(%x: tensor<?xf32>) -> tensor<1xf32> {
  %factor = arith.constant dense<1.5> : tensor<1xf32>
  %shape = "tfl.shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
  %0 = "tfl.cast"(%shape) : (tensor<1xi32>) -> tensor<1xf32>
  %size = "quantfork.stats"(%0) {layerStats = dense<[8.0, 8.0]> : tensor<2xf32>} : (tensor<1xf32>) -> tensor<1xf32>
  %1 = tfl.mul %size, %factor {fused_activation_function = "NONE"} : tensor<1xf32>
  %scaled = "quantfork.stats"(%1) {layerStats = dense<[12.0, 12.0]> : tensor<2xf32>} : (tensor<1xf32>) -> tensor<1xf32>
  return %scaled : tensor<1xf32>
}
