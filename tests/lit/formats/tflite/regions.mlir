// RUN: tfx-opt %s -o %t.tflite
// RUN: tfx-opt %t.tflite | FileCheck %s

// What a region takes from outside becomes an operand. A constant is stored again instead.

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: %0:3 = "tfl.while"(%arg0, %arg1, %arg2)
// CHECK: "tf.If"(%arg3, %0#0, %arg2) <{else_branch = @choice_else, is_stateless = false, then_branch = @choice_then}>
// CHECK-LABEL: func.func private @loop_cond(
// CHECK-NEXT: tfl.less(%arg0, %arg1)
// CHECK-LABEL: func.func private @loop_body(
// CHECK-NEXT: %0 = "tfl.pseudo_const"() <{value = dense<2> : tensor<i32>}>
// CHECK-NEXT: %1 = tfl.mul %arg0, %0
// CHECK-NEXT: %2 = tfl.add %1, %arg2
// CHECK-NEXT: return %2, %arg1, %arg2
// CHECK-LABEL: func.func private @choice_then(
// CHECK-NEXT: "tfl.neg"(%arg0)
// CHECK-LABEL: func.func private @choice_else(
// CHECK-NEXT: "tfl.abs"(%arg1)
func.func @main(%start: tensor<i32>, %limit: tensor<i32>, %step: tensor<i32>, %negate: tensor<i1>) -> tensor<i32> {
  %two = arith.constant dense<2> : tensor<i32>
  %last = "tfl.while"(%start) ({
  ^bb0(%i: tensor<i32>):
    %more = "tfl.less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>):
    %twice = tfl.mul %i, %two {fused_activation_function = "NONE"} : tensor<i32>
    %next = tfl.add %twice, %step {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> tensor<i32> loc("loop")
  %chosen = "tfl.if"(%negate) ({
    %0 = "tfl.neg"(%last) : (tensor<i32>) -> tensor<i32>
    "tfl.yield"(%0) : (tensor<i32>) -> ()
  }, {
    %0 = "tfl.abs"(%step) : (tensor<i32>) -> tensor<i32>
    "tfl.yield"(%0) : (tensor<i32>) -> ()
  }) : (tensor<i1>) -> tensor<i32> loc("choice")
  return %chosen : tensor<i32>
}
