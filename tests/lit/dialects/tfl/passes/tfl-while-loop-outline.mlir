// RUN: tfx-opt %s -split-input-file -tfl-while-loop-outline --check-semantics | FileCheck %s
// RUN: tfx-opt %s -split-input-file -tfl-while-loop-outline -tfl-while-loop-outline | FileCheck %s

// A constant is copied into the body, and another value from outside becomes a variable.
// CHECK-LABEL: func.func @main(
// CHECK-NOT: 5.000000e-01
// CHECK: "tfl.while"(%cst, %arg0, %arg1)
// CHECK: func.call @tfl.while_cond(%arg2, %arg3, %arg4)
// CHECK: func.call @tfl.while_body(%arg2, %arg3, %arg4)
// CHECK-LABEL: func.func private @tfl.while_body(
// CHECK-NEXT: arith.constant dense<5.000000e-01>
// CHECK: return %0, %2, %arg2
func.func @main(%x: tensor<2xf32>, %bias: tensor<2xf32>) -> tensor<2xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %half = arith.constant dense<0.5> : tensor<2xf32>
  %last:2 = "tfl.while"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %scaled = tfl.mul %y, %half {fused_activation_function = "NONE"} : tensor<2xf32>
    %sum = tfl.add %scaled, %bias {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%next, %sum) : (tensor<i32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  return %last#1 : tensor<2xf32>
}

// -----

// What an inner loop captures passes through the outer one.
// CHECK-LABEL: func.func @nested(
// CHECK: "tfl.while"(%cst, %arg0, %arg0)
// CHECK-LABEL: func.func private @tfl.while1_body(
// CHECK: "tfl.while"(%{{.*}}, %arg1, %arg2)
// CHECK: func.call @tfl.while_body(
func.func @nested(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %last:2 = "tfl.while"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %inner:2 = "tfl.while"(%zero, %y) ({
    ^bb0(%j: tensor<i32>, %z: tensor<2xf32>):
      %limit = arith.constant dense<3> : tensor<i32>
      %more = tfl.less(%j, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "tfl.yield"(%more) : (tensor<i1>) -> ()
    }, {
    ^bb0(%j: tensor<i32>, %z: tensor<2xf32>):
      %one = arith.constant dense<1> : tensor<i32>
      %next = tfl.add %j, %one {fused_activation_function = "NONE"} : tensor<i32>
      %sum = tfl.add %z, %x {fused_activation_function = "NONE"} : tensor<2xf32>
      "tfl.yield"(%next, %sum) : (tensor<i32>, tensor<2xf32>) -> ()
    }) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next, %inner#1) : (tensor<i32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  return %last#1 : tensor<2xf32>
}
