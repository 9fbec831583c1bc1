// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-xla-call-module-deserialization -canonicalize | FileCheck %s

// CHECK-LABEL: func.func @keeps_its_effects
// CHECK-NEXT: "tf.XlaCallModule"
// CHECK-SAME: _entry_function = @main
// CHECK: func.func private @main() attributes {_from_xla_call_module}
// CHECK-NEXT: called_func = @second
func.func @keeps_its_effects() {
  "tf.XlaCallModule"() {Sout = [], function_list = [@first, @second], module = "func.func @main() { stablehlo.custom_call @tf.call_tf_function() {has_side_effect = true, tf.backend_config = {called_index = 1}} : () -> () return }", version = 9 : i64} : () -> ()
  return
}
func.func private @first()
func.func private @second()

// -----

func.func @unlisted() {
  // expected-error @+1 {{carries a call of a TensorFlow function that is not in its 'function_list'}}
  "tf.XlaCallModule"() {Sout = [], module = "func.func @main() { stablehlo.custom_call @tf.call_tf_function() {tf.backend_config = {called_index = 0}} : () -> () return }", version = 9 : i64} : () -> ()
  return
}

// -----

func.func @damaged() {
  // expected-error @+1 {{carries a module that cannot be read}}
  "tf.XlaCallModule"() {Sout = [], module = "ML\EFR\01", version = 9 : i64} : () -> ()
  return
}

// -----

func.func @no_entry() {
  // expected-error @+1 {{carries a module with no @main}}
  "tf.XlaCallModule"() {Sout = [], module = "module {}", version = 9 : i64} : () -> ()
  return
}
