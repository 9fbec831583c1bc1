// RUN: tfx-translate -mlir-to-bef %s -o %t.bef && tfx-run %t.bef --print_error_code | FileCheck %s
// RUN: tfx-translate -mlir-to-bef --disable-optional-sections %s | tfx-run -work_queue_type=mstd --print_error_code | FileCheck %s
// RUN: tfx-run %s --print_error_code | FileCheck %s
// RUN: tfx-run %t.bef --test_init_function cancelled --functions numbers | FileCheck %s --check-prefix=SOME

// SOME: --- Running 'cancelled':
// SOME: --- Running 'numbers':
// SOME-NOT: Running

// CHECK-LABEL: --- Running 'numbers':
// CHECK-NEXT: f32 = 0.750000
// CHECK-NEXT: 'numbers' returned -3,-1,-2147483648,1,7.500000e-01,!tfrt.chain value
func.func @numbers() -> (i32, i32, i32, i1, f32, !tfrt.chain) {
  %a = tfrt.constant.i32 -7
  %b = tfrt.constant.i32 2
  %quotient, %rest = tfrt.div.i32 %a, %b
  %big = tfrt.constant.i32 1073741824
  %wrapped = tfrt.mul.i32 %big, %b
  %same = tfrt.equal.i32 %a, %a
  %x = tfrt.constant.f32 0.375
  %y = tfrt.add.f32 %x, %x
  %start = tfrt.new.chain
  %done = tfrt.print.f32 %y, %start
  tfrt.return %quotient, %rest, %wrapped, %same, %y, %done : i32, i32, i32, i1, f32, !tfrt.chain
}

// Only what needs an error is skipped.
// CHECK-LABEL: --- Running 'errors':
// CHECK-NEXT: int32 = 0
// CHECK-NEXT: 'errors' returned <<error: Divide by zero, code: INTERNAL>>,0
func.func @errors() -> (!tfrt.chain, i32) {
  %zero = tfrt.constant.i32 0
  %start = tfrt.new.chain
  // expected-error @+1 {{runtime error: Divide by zero}}
  %bad:2 = tfrt.div.i32 %zero, %zero
  %skipped = tfrt.print.i32 %bad#1, %start
  %shown = tfrt.print.i32 %zero, %start
  tfrt.return %skipped, %zero : !tfrt.chain, i32
}

// CHECK-LABEL: --- Running 'cancelled':
// CHECK-NEXT: Allocated TestResource
// CHECK-NEXT: Destroyed TestResource
// CHECK-NEXT: 'cancelled' returned <<error: Cancelled, code: CANCELLED>>
func.func @cancelled() -> !tfrt.chain {
  %start = tfrt.new.chain
  %many = tfrt.constant.i32 2000000000
  %held:2 = "tfrt_test.allocate_resource"(%start) : (!tfrt.chain) -> (!tfrt.test.resource, !tfrt.chain)
  %end = tfrt.repeat.i32 %many, %held#1 : !tfrt.chain {
    %stopped:2 = "tfrt_test.cancel"(%held#1) : (!tfrt.chain) -> (i32, !tfrt.chain)
    tfrt.return %stopped#1 : !tfrt.chain
  }
  %freed = "tfrt_test.deallocate_resource"(%held#0, %end) : (!tfrt.test.resource, !tfrt.chain) -> !tfrt.chain
  tfrt.return %freed : !tfrt.chain
}

// CHECK-LABEL: --- Not running 'twice' because it has arguments.
func.func @twice(%n: i32) -> i32 {
  %sum = tfrt.call @native_add(%n, %n) : (i32, i32) -> i32
  tfrt.return %sum : i32
}
func.func private @native_add(i32, i32) -> i32 attributes {tfrt.native}
func.func @same(%n: i32) -> i32 {
  tfrt.return %n : i32
}

// CHECK-LABEL: --- Running 'calls':
// CHECK-NEXT: 'calls' returned 10,10,5,10
func.func @calls() -> (i32, i32, i32, i32) {
  %five = tfrt.constant.i32 5
  %zero = tfrt.constant.i32 0
  %first = tfrt.once @twice(%five) : (i32) -> i32
  %again = tfrt.once @twice(%first) : (i32) -> i32
  %chosen = tfrt.case %zero [@same, @twice](%five) : (i32) -> i32
  %beyond = tfrt.case %five [@same, @twice](%five) : (i32) -> i32
  tfrt.return %first, %again, %chosen, %beyond : i32, i32, i32, i32
}

// The last block is short.
// CHECK-LABEL: --- Running 'blocks':
// CHECK-NEXT: int32 = 4
// CHECK-NEXT: int32 = 7
// CHECK-NEXT: int32 = 8
// CHECK-NEXT: string = in blocks
func.func @blocks() {
  %from = tfrt.constant.i32 1
  %to = tfrt.constant.i32 8
  %size = tfrt.constant.i32 3
  %done = tfrt.parallel_for.i32 %from to %to fixed %size {
    %start = tfrt.new.chain
    %shown = tfrt.print.i32 %to, %start
    tfrt.return %shown : !tfrt.chain
  }
  %parts:2 = "tfrt_test.flat"() {value = [["in "], "blocks"]} : () -> (!tfrt.string, !tfrt.string)
  %text = "tfrt_test.append_string"(%parts#0, %parts#1) : (!tfrt.string, !tfrt.string) -> !tfrt.string
  %end = "tfrt_test.print_string"(%text, %done) : (!tfrt.string, !tfrt.chain) -> !tfrt.chain
  tfrt.return
}
