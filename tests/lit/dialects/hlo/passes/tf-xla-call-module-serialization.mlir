// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-xla-call-module-serialization | FileCheck %s --check-prefix=PACKED
// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-xla-call-module-serialization -tf-xla-call-module-deserialization --check-semantics | FileCheck %s

// Two ops share a function. Each gets a copy, and the one that a plain call needs also stays.

// PACKED-LABEL: func.func @main
// PACKED-NOT: @entry
// PACKED: func.func private @negate

// CHECK-LABEL: func.func @main
// CHECK: _entry_function = @main_0, _stablehlo_module_attrs = {mhlo.num_replicas = 1 : i32}
// CHECK: _entry_function = @main_1, _stablehlo_module_attrs = {}
// CHECK: func.func private @negate(
// CHECK: func.func private @main_0(
// CHECK-NEXT: call @negate_0(
// CHECK: func.func private @negate_0(
// CHECK: func.func private @main_1(
// CHECK-NEXT: stablehlo.negate
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<3>], _entry_function = @entry, _stablehlo_module_attrs = {mhlo.num_replicas = 1 : i32}, module = "", version = 9 : i64} : (tensor<3xf32>) -> tensor<3xf32>
  %b = "tf.XlaCallModule"(%a) {Sout = [#tf_type.shape<3>], _entry_function = @negate, module = "", version = 9 : i64} : (tensor<3xf32>) -> tensor<3xf32>
  %c = call @negate(%b) : (tensor<3xf32>) -> tensor<3xf32>
  return %c : tensor<3xf32>
}
func.func private @entry(%x: tensor<3xf32>) -> tensor<3xf32> attributes {_from_xla_call_module} {
  %y = call @negate(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %z = stablehlo.exponential %y : tensor<3xf32>
  return %z : tensor<3xf32>
}
func.func private @negate(%x: tensor<3xf32>) -> tensor<3xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.negate %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

// A call back into TensorFlow goes by its index, and keeps the op alive in either form.

// PACKED-LABEL: func.func private @logs
// PACKED: function_list = [@log]

// CHECK-LABEL: func.func private @logs
// CHECK: _calls_host
// CHECK: called_func = @log
func.func private @logs(%x: tensor<f32>) {
  "tf.XlaCallModule"(%x) {Sout = [], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<f32>) -> ()
  return
}
func.func private @log(tensor<f32>)
func.func private @entry(%x: tensor<f32>) attributes {_from_xla_call_module} {
  stablehlo.custom_call @tf.call_tf_function(%x) {has_side_effect = true, tf.backend_config = {called_func = @log}} : (tensor<f32>) -> ()
  return
}

// -----

func.func private @has_nothing_to_run() {
  // expected-error @+1 {{needs a module, or an '_entry_function' that names a function with a body}}
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9 : i64} : () -> ()
  return
}
