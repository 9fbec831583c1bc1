// RUN: tfx-opt %s -inline -loop-invariant-code-motion -canonicalize -cse --check-semantics | FileCheck %s

func.func private @double(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func @loop(
// CHECK: tfl.add %arg0, %arg0
// CHECK-NEXT: "tfl.while"
// CHECK-NOT: call
// CHECK: return
func.func @loop(%x: tensor<2xf32>) -> tensor<2xf32> {
  %one = "tfl.pseudo_const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %three = "tfl.pseudo_const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0:2 = "tfl.while"(%one, %x) ({
  ^bb0(%i: tensor<i32>, %sum: tensor<2xf32>):
    %go = tfl.less(%i, %three) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %sum: tensor<2xf32>):
    %step = func.call @double(%x) : (tensor<2xf32>) -> tensor<2xf32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %more = tfl.sub %sum, %step {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%next, %more) : (tensor<i32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  return %0#1 : tensor<2xf32>
}

// Folding this would double the size of the weights.
// CHECK-LABEL: func.func @half_weights(
// CHECK: "tfl.dequantize"
func.func @half_weights() -> tensor<2xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[1.0, 2.0]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %1 = "tfl.dequantize"(%0) : (tensor<2xf16>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
