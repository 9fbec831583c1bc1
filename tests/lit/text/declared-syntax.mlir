// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// Flags are sets: they print in one order, and not at all when empty.
// CHECK-LABEL: func.func @flags
func.func @flags(%x: f32, %n: i32) {
  // CHECK: arith.addf %arg0, %arg0 fastmath<nnan,ninf> {tag} : f32
  // GENERIC: <{fastmath = #arith.fastmath<nnan,ninf>}> {tag}
  %0 = arith.addf %x, %x fastmath<ninf, nnan> {tag} : f32
  // CHECK: arith.negf %arg0 : f32
  // GENERIC: <{fastmath = #arith.fastmath<none>}>
  %1 = arith.negf %x fastmath<none> : f32
  // CHECK: arith.cmpf true, %arg0, %arg0 fastmath<fast> : f32
  // GENERIC: <{fastmath = #arith.fastmath<fast>, predicate = 15 : i64}>
  %2 = arith.cmpf true, %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  // CHECK: arith.muli %arg1, %arg1 overflow<nsw, nuw> : i32
  // GENERIC: <{overflowFlags = #arith.overflow<nsw, nuw>}>
  %3 = arith.muli %n, %n overflow<nuw,nsw> : i32
  return
}

// The condition's type is written only if it is not i1.
// CHECK-LABEL: func.func @select
func.func @select(%one: i1, %many: tensor<2xi1>, %x: tensor<2xf32>) {
  // CHECK: arith.select %arg0, %arg2, %arg2 : tensor<2xf32>
  %0 = arith.select %one, %x, %x : i1, tensor<2xf32>
  // CHECK: arith.select %arg1, %arg2, %arg2 : tensor<2xi1>, tensor<2xf32>
  %1 = arith.select %many, %x, %x : tensor<2xi1>, tensor<2xf32>
  return
}

// An attribute that the format has no place for goes in the dictionary.
// CHECK-LABEL: func.func @call
func.func @call() {
  // CHECK: call @call() {no_inline} : () -> ()
  // GENERIC: "func.call"() <{callee = @call, no_inline}>
  call @call() {no_inline} : () -> ()
  return
}
