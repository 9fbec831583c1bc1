// RUN: tfx-opt %s -split-input-file -tfl-guard-control-flow --check-semantics | FileCheck %s

// The kernel has overwritten %a by the time that it assigns %b.
// CHECK-LABEL: func.func @main(
// CHECK: %[[COPY:.*]] = "tfl.reshape"(%arg3,
// CHECK-NEXT: "tfl.yield"(%1, %arg4, %[[COPY]])
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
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
    "tfl.yield"(%next, %b, %a) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>, tensor<2xf32>)
  return %last#1 : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @from_unchanged(
// CHECK: %0:3 = "tfl.while"
// CHECK-NOT: tfl.reshape
func.func @from_unchanged(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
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
    "tfl.yield"(%next, %a, %a) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>, tensor<2xf32>)
  return %last#2 : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @from_empty(
// CHECK: (tensor<i32>, tensor<?xf32>, tensor<2xi32>) -> ()
// CHECK-NEXT: (tensor<i32>, tensor<0xf32>, tensor<1xi32>) -> (tensor<i32>, tensor<?xf32>, tensor<?xi32>)
func.func @from_empty(%x: tensor<1xf32>) -> tensor<?xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %empty = arith.constant dense<> : tensor<0xf32>
  %last:2 = "tfl.while"(%zero, %empty) ({
  ^bb0(%i: tensor<i32>, %a: tensor<?xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %a: tensor<?xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %longer = "tfl.concatenation"(%a, %x) {axis = 0 : i32, fused_activation_function = "NONE"} : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
    "tfl.yield"(%next, %longer) : (tensor<i32>, tensor<?xf32>) -> ()
  }) : (tensor<i32>, tensor<0xf32>) -> (tensor<i32>, tensor<?xf32>)
  return %last#1 : tensor<?xf32>
}

// -----

// The kernel resizes both before it assigns either.
// CHECK-LABEL: func.func @resized(
// CHECK: %[[B:.*]] = "tfl.reshape"(%arg4,
// CHECK: %[[A:.*]] = "tfl.reshape"(%arg3,
// CHECK-NEXT: "tfl.yield"(%1, %[[B]], %[[A]])
func.func @resized(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %last:3 = "tfl.while"(%zero, %x, %y) ({
  ^bb0(%i: tensor<i32>, %a: tensor<?xf32>, %b: tensor<?xf32>):
    %limit = arith.constant dense<3> : tensor<i32>
    %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %a: tensor<?xf32>, %b: tensor<?xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next, %b, %a) : (tensor<i32>, tensor<?xf32>, tensor<?xf32>) -> ()
  }) : (tensor<i32>, tensor<?xf32>, tensor<?xf32>) -> (tensor<i32>, tensor<?xf32>, tensor<?xf32>)
  return %last#1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @repeated(
// CHECK-NEXT: %0:3 = "tf.If"{{.*}}else_branch = @forwards_0,
// CHECK-LABEL: func.func private @computes(
// CHECK: return %0, %0, %cst : tensor<2xf32>, tensor<2xf32>, tensor<1xi32>
// CHECK-LABEL: func.func private @forwards(
// CHECK-NEXT: return %arg0, %arg0 :
// CHECK-LABEL: func.func @only_forwarded(
// CHECK-NEXT: %0:2 = "tf.If"
// CHECK-LABEL: func.func @measured(
// CHECK-NEXT: %0:2 = "tfl.if"
// CHECK-LABEL: func.func private @forwards_0(
// CHECK: return %arg0, %arg0, %cst : tensor<2xf32>, tensor<2xf32>, tensor<2xi32>
func.func @repeated(%flag: tensor<i1>, %x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %both:2 = "tf.If"(%flag, %x) {then_branch = @computes, else_branch = @forwards, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %both#0, %both#1 : tensor<2xf32>, tensor<2xf32>
}
func.func private @computes(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %y = "tfl.cos"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y, %y : tensor<2xf32>, tensor<2xf32>
}
func.func private @forwards(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  return %x, %x : tensor<2xf32>, tensor<2xf32>
}
func.func @only_forwarded(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %both:2 = "tf.If"(%flag, %x) {then_branch = @forwards, else_branch = @forwards, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %both#1 : tensor<2xf32>
}
func.func @measured(%flag: tensor<i1>, %x: tensor<?xf32>, %other: tensor<1xi32>) -> tensor<1xi32> {
  %chosen = "tfl.if"(%flag) ({
    %shape = "tfl.shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
    "tfl.yield"(%shape) : (tensor<1xi32>) -> ()
  }, {
    "tfl.yield"(%other) : (tensor<1xi32>) -> ()
  }) : (tensor<i1>) -> tensor<1xi32>
  return %chosen : tensor<1xi32>
}
