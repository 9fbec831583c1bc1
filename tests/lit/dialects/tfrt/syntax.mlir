// RUN: tfx-opt %s | tfx-opt --mlir-print-op-generic | tfx-opt | FileCheck %s

func.func private @halve(%n: i32) -> i32
func.func private @step(%n: i32) -> (i32, i1)
func.func private @span(%from: i32, %to: i32, %scale: f32) -> !tfrt.chain

// CHECK-LABEL: func @numbers
// CHECK-NEXT: %0 = tfrt.constant.i64 -7
// CHECK-NEXT: %1:2 = tfrt.div.i64 %0, %0
// CHECK-NEXT: %2 = tfrt.constant.complex64 1.500000e+00, 2.000000e+00
// CHECK-NEXT: %3 = tfrt.new.chain
// CHECK-NEXT: %4 = tfrt.print.i64 %1#1, %3 {note = "rest"}
// CHECK-NEXT: %5 = tfrt.merge.chains %2, %4 : complex<f32>, !tfrt.chain
// CHECK-NEXT: tfrt.return %5 : !tfrt.chain
func.func @numbers() -> !tfrt.chain {
  %n = tfrt.constant.i64 -7
  %q, %r = tfrt.div.i64 %n, %n
  %z = tfrt.constant.complex64 1.5, 2.0
  %start = tfrt.new.chain
  %shown = tfrt.print.i64 %r, %start {note = "rest"}
  %done = tfrt.merge.chains %z, %shown : complex<f32>, !tfrt.chain
  tfrt.return %done : !tfrt.chain
}

// CHECK-LABEL: func @functions
// CHECK-NEXT: %0 = tfrt.call @halve(%arg1) : (i32) -> i32
// CHECK-NEXT: %1 = tfrt.once @halve(%0) : (i32) -> i32
// CHECK-NEXT: %2 = tfrt.cond %arg0 @halve @halve(%1) : (i32) -> i32
// CHECK-NEXT: %3 = tfrt.case %2 [@halve, @halve](%2) : (i32) -> i32
// CHECK-NEXT: %4 = tfrt.while %arg0 @step(%3) parallel_iterations(2) : (i32) -> i32
// CHECK-NEXT: %5 = tfrt.parallel_call.i32 %0 to %1 fixed %2 @span(%arg2) : f32
func.func @functions(%go: i1, %n: i32, %scale: f32) {
  %a = tfrt.call @halve(%n) : (i32) -> i32
  %b = tfrt.once @halve(%a) : (i32) -> (i32)
  %c = tfrt.cond %go @halve @halve (%b) : (i32) -> (i32)
  %d = tfrt.case %c [@halve, @halve] (%c) : (i32) -> i32
  %e = tfrt.while %go @step(%d) parallel_iterations(2) : (i32) -> (i32)
  %f = tfrt.parallel_call.i32 %a to %b fixed %c @span(%scale) : f32
  tfrt.return
}

// A region has names of its own, and its arguments are named as the operands are.
// CHECK-LABEL: func @regions
// CHECK: %1 = tfrt.repeat.i32 %arg1, %0#1 attributes {unroll} : i32 {
// CHECK-NEXT: %[[GO:.*]] = tfrt.constant.i1 true
// CHECK-NEXT: tfrt.if %[[GO]], %0#1 : (i32) -> (i32) {
// CHECK-NEXT: tfrt.return %0#1 : i32
// CHECK-NEXT: } else {
// CHECK: tfrt.parallel_for.i32 %arg1 to %1 fixed %arg1, %arg0 : i1 {
// CHECK: tfrt.print.i32 %1,
// CHECK: "tfrt.if"(%arg0, %1, %1)
func.func @regions(%go: i1, %n: i32) {
  %parts:2 = tfrt.div.i32 %n, %n
  %last = tfrt.repeat.i32 %n, %parts#1 attributes {unroll} : i32 {
    %go = tfrt.constant.i1 true
    %n = tfrt.if %go, %parts#1 : (i32) -> i32 {
      tfrt.return %parts#1 : i32
    } else {
      %n = tfrt.add.i32 %parts#1, %parts#1
      tfrt.return %n : i32
    }
    tfrt.return %n : i32
  }
  tfrt.parallel_for.i32 %n to %last fixed %n, %go : i1 {
    %start = tfrt.new.chain
    %done = tfrt.print.i32 %last, %start
    tfrt.return %done : !tfrt.chain
  }
  "tfrt.if"(%go, %last, %last) ({
  ^bb0(%a: i32, %b: i32):
    tfrt.return
  }, {
  ^bb0(%a: i32, %b: i32):
    tfrt.return
  }) : (i1, i32, i32) -> ()
  tfrt.return
}
