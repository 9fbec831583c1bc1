// RUN: tfx-opt %s --split-input-file --verify-diagnostics | tfx-opt --split-input-file -mlir-print-op-generic | tfx-opt --split-input-file | FileCheck %s
// RUN: tfx-opt %s --split-input-file --verify-diagnostics -inline -cse -canonicalize --check-semantics | FileCheck %s --check-prefix OPT

// CHECK: ml_program.global private mutable @count(dense<40> : tensor<i32>) : tensor<i32> {my.note}
// CHECK-NEXT: ml_program.global public mutable @unset : tensor<?xf32>
// CHECK-NEXT: ml_program.global private @step(2 : i32) : i32
// CHECK: %count = ml_program.global_load @count : tensor<i32>
// CHECK: ml_program.global_store @count = %{{.*}} : tensor<i32>
// CHECK: %step = ml_program.global_load_const @step : i32
ml_program.global private mutable @count(dense<40> : tensor<i32>) : tensor<i32> {my.note}
ml_program.global public mutable @unset : tensor<?xf32>
ml_program.global private @step(2 : i32) : i32

// Two loads merge, but not across a store.
// OPT-LABEL: func @tick
// OPT-NEXT: global_load @count
// OPT-NEXT: tf.AddV2
// OPT-NEXT: global_store @count
// OPT-NEXT: global_load @count
func.func @tick() -> (tensor<i32>, i32) {
  %a = func.call @get() : () -> tensor<i32>
  %b = ml_program.global_load @count : tensor<i32>
  %sum = "tf.AddV2"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  ml_program.global_store @count = %sum : tensor<i32>
  %c = ml_program.global_load @count : tensor<i32>
  %step = ml_program.global_load_const @step : i32
  return %c, %step : tensor<i32>, i32
}
func.func private @get() -> tensor<i32> {
  %a = ml_program.global_load @count : tensor<i32>
  return %a : tensor<i32>
}

// -----

// expected-error @below {{immutable global must have an initial value}}
ml_program.global private @g : i32

// -----

func.func @f() {
  // expected-error @below {{undefined global: @f}}
  %x = ml_program.global_load @f : i32
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f() {
  // expected-error @below {{cannot load from global typed 'i32' as 'i64'}}
  %x = ml_program.global_load @g : i64
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f() {
  // expected-error @below {{cannot load as const from mutable global @g}}
  %x = ml_program.global_load_const @g : i32
  return
}

// -----

ml_program.global private @g(1 : i32) : i32
func.func @f(%x: i32) {
  // expected-error @below {{cannot store to an immutable global @g}}
  ml_program.global_store @g = %x : i32
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f(%x: i64) {
  // expected-error @below {{cannot store to a global typed 'i32' from 'i64'}}
  ml_program.global_store @g = %x : i64
  return
}
