// RUN: tfx-translate -mlir-to-bef -split-input-file -verify-diagnostics %s
// RUN: not tfx-opt %S/../../../../examples/tiny_cnn -o %t.bef 2>&1 | FileCheck %s
// CHECK: hint: tf-executor-to-tfrt-pipeline lowers

func.func @not_lowered() {
  // expected-error @+1 {{all functions need to have a tfrt.return}}
  return
}

// -----

func.func @huge() {
  // expected-error @+1 {{cannot encode the 'value' attribute: the attributes of a file cannot take more than 4 GB}}
  "my.constant"() {value = dense<1.0> : tensor<100000x100000xf32>} : () -> ()
  tfrt.return
}

// -----

func.func @dictionary() {
  // expected-error @+1 {{BEF files cannot encode the 'options' attribute}}
  "my.op"() {options = [1, {fast = true}]} : () -> ()
  tfrt.return
}

// -----

func.func @captures(%n: i32) {
  "my.scope"() ({
    // expected-error @+1 {{a kernel can use only earlier values of its own region}}
    tfrt.return %n : i32
  }) : () -> ()
  tfrt.return
}

// -----

func.func @no_module() {
  // expected-error @+1 {{@library is not a module with the attribute tfrt.compiled}}
  "my.op"() {code = @library::@entry} : () -> ()
  tfrt.return
}

// -----

// expected-error @+1 {{'my.global' op cannot be in a BEF file}}
"my.global"() : () -> ()
