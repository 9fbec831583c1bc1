// RUN: tfx-opt %s -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @unchanged(
// CHECK: "tfl.while"(%cst, %arg0) (
// CHECK: tfl.add %arg3, %arg1
// CHECK: return %0#1, %arg1
func.func @unchanged(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %zero = arith.constant dense<0> : tensor<i32>
  %last:3 = "tfl.while"(%zero, %x, %y) ({
  ^bb0(%i: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %sum = tfl.add %a, %b {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%next, %sum, %b) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>, tensor<2xf32>)
  return %last#1, %last#2 : tensor<2xf32>, tensor<2xf32>
}

// Neither variable is read, but the second changes if the body runs.
// CHECK-LABEL: func.func @overwritten(
// CHECK: "tfl.while"(%arg0, %arg1) (
// CHECK: return %0#1
func.func @overwritten(%start: tensor<i32>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %last:3 = "tfl.while"(%start, %y, %x) ({
  ^bb0(%i: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next, %x, %y) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>, tensor<2xf32>)
  return %last#2 : tensor<2xf32>
}

// CHECK-LABEL: func.func @unused_loop(
// CHECK-NEXT: return %arg0
func.func @unused_loop(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %last = "tfl.while"(%zero) ({
  ^bb0(%i: tensor<i32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> (tensor<i32>)
  return %x : tensor<2xf32>
}

// CHECK-LABEL: func.func @known_branch(
// CHECK-NEXT: tfl.mul %arg0, %arg0
// CHECK-NEXT: return
func.func @known_branch(%x: tensor<2xf32>) -> tensor<2xf32> {
  %no = arith.constant dense<false> : tensor<i1>
  %chosen = "tfl.if"(%no) ({
    "tfl.yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    %square = tfl.mul %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%square) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return %chosen : tensor<2xf32>
}

// CHECK-LABEL: func.func @only_an_effect(
// CHECK: {{^ *}}"tfl.if"(%arg0)
// CHECK-NEXT: tfl.assign_variable
// CHECK-NOT: tfl.mul
func.func @only_an_effect(%flag: tensor<i1>, %x: tensor<2xf32>) {
  %state = "tfl.var_handle"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %unused = "tfl.if"(%flag) ({
    "tfl.assign_variable"(%state, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
    "tfl.yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    %square = tfl.mul %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%square) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return
}
