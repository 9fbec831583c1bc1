// RUN: tfx-opt %s -inline -canonicalize | FileCheck %s

func.func private @show(%n: i32, %after: !tfrt.chain) -> !tfrt.chain {
  %done = tfrt.print.i32 %n, %after
  tfrt.return %done : !tfrt.chain
}

// CHECK-LABEL: func @inlined
// CHECK-NEXT: %0 = tfrt.print.i32 %arg0, %arg1
// CHECK-NEXT: tfrt.return %0
func.func @inlined(%n: i32, %after: !tfrt.chain) -> !tfrt.chain {
  %done = tfrt.call @show(%n, %after) : (i32, !tfrt.chain) -> !tfrt.chain
  %same = tfrt.merge.chains %done, %done : !tfrt.chain, !tfrt.chain
  tfrt.return %same : !tfrt.chain
}

// CHECK-LABEL: func @flattened
// CHECK-NEXT: %0 = tfrt.merge.chains %arg0, %arg1, %arg2 : !tfrt.chain, !tfrt.chain, i32
// CHECK-NEXT: tfrt.return %0
func.func @flattened(%a: !tfrt.chain, %b: !tfrt.chain, %n: i32) -> !tfrt.chain {
  %inner = tfrt.merge.chains %a, %b : !tfrt.chain, !tfrt.chain
  %outer = tfrt.merge.chains %inner, %n, %a : !tfrt.chain, i32, !tfrt.chain
  tfrt.return %outer : !tfrt.chain
}

// A number is no chain, and a merge with two users is shared.
// CHECK-LABEL: func @kept
// CHECK-NEXT: %0 = tfrt.merge.chains %arg1 : i32
// CHECK-NEXT: %1 = tfrt.merge.chains %0, %arg0
func.func @kept(%a: !tfrt.chain, %n: i32) -> (!tfrt.chain, !tfrt.chain) {
  %inner = tfrt.merge.chains %n : i32
  %outer = tfrt.merge.chains %inner, %a : !tfrt.chain, !tfrt.chain
  tfrt.return %inner, %outer : !tfrt.chain, !tfrt.chain
}
