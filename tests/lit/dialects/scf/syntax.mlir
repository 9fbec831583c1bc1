// RUN: tfx-opt %s | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic | tfx-opt | FileCheck %s

// CHECK-LABEL: func.func @branches(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: i1, %[[ARG_1:[-a-zA-Z0-9_.]+]]: f32) -> f32 {
// CHECK-NEXT: scf.if %[[ARG_0]] {
// CHECK-NEXT: }
// CHECK-NEXT: scf.if %[[ARG_0]] {
// CHECK-NEXT: } else {
// CHECK-NEXT: } {note = 1 : i32}
// CHECK-NEXT: %[[IF:[-a-zA-Z0-9_.]+]] = scf.if %[[ARG_0]] -> (f32) {
// CHECK-NEXT: scf.yield %[[ARG_1]] : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %[[ARG_1]] : f32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[IF]] : f32
// CHECK-NEXT: }
func.func @branches(%flag: i1, %x: f32) -> f32 {
  scf.if %flag {
  }
  scf.if %flag {
  } else {
    scf.yield
  } {note = 1 : i32}
  %y = scf.if %flag -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return %y : f32
}

// CHECK-LABEL: func.func @loops(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: i1, %[[ARG_1:[-a-zA-Z0-9_.]+]]: f32, %[[ARG_2:[-a-zA-Z0-9_.]+]]: i32) -> i32 {
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT: scf.condition(%[[ARG_0]])
// CHECK-NEXT: } do {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: %[[WHILE:[-a-zA-Z0-9_.]+]] = scf.while (%[[ARG_3:[-a-zA-Z0-9_.]+]] = %[[ARG_1]], %[[ARG_4:[-a-zA-Z0-9_.]+]] = %[[ARG_2]]) : (f32, i32) -> i32 {
// CHECK-NEXT: scf.condition(%[[ARG_0]]) %[[ARG_4]] : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%[[ARG_5:[-a-zA-Z0-9_.]+]]: i32):
// CHECK-NEXT: scf.yield %[[ARG_1]], %[[ARG_5]] : f32, i32
// CHECK-NEXT: } attributes {note}
// CHECK-NEXT: return %[[WHILE]] : i32
// CHECK-NEXT: }
func.func @loops(%flag: i1, %x: f32, %n: i32) -> i32 {
  scf.while : () -> () {
    scf.condition(%flag)
  } do {
    scf.yield
  }
  %y = scf.while (%a = %x, %b = %n) : (f32, i32) -> i32 {
    scf.condition(%flag) %b : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %x, %b : f32, i32
  } attributes {note}
  return %y : i32
}

// CHECK-LABEL: func.func @other_ops_stay_generic(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: index) {
// CHECK-NEXT: "scf.for"(%[[ARG_0]], %[[ARG_0]], %[[ARG_0]]) ({
// CHECK-NEXT: ^bb0(%[[ARG_1:[-a-zA-Z0-9_.]+]]: index):
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }) : (index, index, index) -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @other_ops_stay_generic(%n: index) {
  "scf.for"(%n, %n, %n) ({
  ^bb0(%i: index):
    "scf.yield"() : () -> ()
  }) : (index, index, index) -> ()
  return
}
