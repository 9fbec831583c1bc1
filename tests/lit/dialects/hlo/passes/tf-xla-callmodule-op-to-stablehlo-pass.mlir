// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-xla-call-module-serialization -tf-shape-inference -tf-xla-callmodule-op-to-stablehlo-pass -inline -symbol-dce --check-semantics | FileCheck %s

// Sizes reach through a call, a loop and a computed shape, and out to the op's users.

// CHECK-LABEL: func.func @fixed(%arg0: tensor<3x2xf32>) -> tensor<6xf32>
// CHECK-NOT: shape_assertion
// CHECK: stablehlo.while
// CHECK-SAME: tensor<3x2xf32>
// CHECK: stablehlo.reshape {{.*}} -> tensor<6xf32>
// CHECK-LABEL: func.func @open(%arg0: tensor<?x2xf32>) -> tensor<?xf32>
// CHECK: shape_assertion
// CHECK: stablehlo.dynamic_reshape
module attributes {tf.versions = {producer = 2000 : i32}} {
  func.func @fixed(%x: tensor<3x2xf32>) -> tensor<*xf32> {
    %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<3x2xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
  func.func @open(%x: tensor<?x2xf32>) -> tensor<*xf32> {
    %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<?x2xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
  func.func private @entry(%x: tensor<?x2xf32>) -> tensor<?xf32> attributes {_from_xla_call_module} {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x2xf32>) -> tensor<i32>
    %has_rows = stablehlo.compare GE, %rows, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%has_rows) {error_message = "no rows", has_side_effect = true} : (tensor<i1>) -> ()
    %loop:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<?x2xf32> cond {
      %goes_on = stablehlo.compare LT, %i, %rows : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %next = stablehlo.add %i, %one : tensor<i32>
      %z = stablehlo.sine %y : tensor<?x2xf32>
      stablehlo.return %next, %z : tensor<i32>, tensor<?x2xf32>
    }
    %flat = call @flatten(%rows, %loop#1) : (tensor<i32>, tensor<?x2xf32>) -> tensor<?xf32>
    return %flat : tensor<?xf32>
  }
  func.func private @flatten(%rows: tensor<i32>, %x: tensor<?x2xf32>) -> tensor<?xf32> attributes {_from_xla_call_module} {
    %count = stablehlo.add %rows, %rows : tensor<i32>
    %shape = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
    %flat = stablehlo.dynamic_reshape %x, %shape : (tensor<?x2xf32>, tensor<1xi32>) -> tensor<?xf32>
    return %flat : tensor<?xf32>
  }
}

// -----

// The index of the platform comes first, and then the tokens.

// CHECK-LABEL: func.func @on_the_cpu
// CHECK-NOT: stablehlo.cosine
// CHECK: stablehlo.sine
func.func @on_the_cpu(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], _entry_function = @entry, module = "", platforms = ["TPU", "CPU"], version = 9 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @entry(%platform: tensor<i32>, %token: !stablehlo.token, %x: tensor<2xf32>) -> (!stablehlo.token, tensor<2xf32>) attributes {_from_xla_call_module} {
  %y = "stablehlo.case"(%platform) ({
    %cosine = stablehlo.cosine %x : tensor<2xf32>
    stablehlo.return %cosine : tensor<2xf32>
  }, {
    %sine = stablehlo.sine %x : tensor<2xf32>
    stablehlo.return %sine : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %token, %y : !stablehlo.token, tensor<2xf32>
}

// -----

// Custom calls stand for the ops that cannot take their sizes as operands.

// CHECK-LABEL: func.func @windows_and_ranks
// CHECK: "stablehlo.reduce_window"
// CHECK-SAME: window_dimensions = array<i64: 2>, window_strides = array<i64: 2>
// CHECK: chlo.top_k({{.*}}, k = 2) : tensor<3xf32> -> (tensor<2xf32>, tensor<2xi32>)
func.func @windows_and_ranks(%x: tensor<5xf32>) -> tensor<?xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<5xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @entry(%x: tensor<?xf32>) -> tensor<?xf32> attributes {_from_xla_call_module} {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[0, 1]]> : tensor<1x2xi32>
  %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %two, %two, %one, %one, %padding) {called_computations = [@add]} : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xf32>
  %count = stablehlo.get_dimension_size %sums, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %less = stablehlo.constant dense<1> : tensor<i32>
  %k = stablehlo.subtract %count, %less : tensor<i32>
  %best:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%sums, %k) : (tensor<?xf32>, tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>)
  return %best#0 : tensor<?xf32>
}
func.func private @add(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> attributes {_from_xla_call_module} {
  %sum = stablehlo.add %a, %b : tensor<f32>
  return %sum : tensor<f32>
}

// -----

// CHECK-LABEL: func.func @shapes_as_operands
// CHECK: stablehlo.rng_bit_generator {{.*}} -> (tensor<2xui64>, tensor<3xui32>)
// CHECK: stablehlo.custom_call @foreign(%{{[a-z0-9_]+}}) {has_side_effect = true} : (tensor<3xui32>) -> tensor<3xf32>
func.func @shapes_as_operands(%state: tensor<2xui64>) -> tensor<?xf32> {
  %y = "tf.XlaCallModule"(%state) {Sout = [#tf_type.shape<?>], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<2xui64>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @entry(%state: tensor<2xui64>) -> tensor<?xf32> attributes {_from_xla_call_module} {
  %shape = stablehlo.constant dense<3> : tensor<1xi32>
  %bits:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape) {rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<?xui32>)
  %y = stablehlo.custom_call @foreign(%bits#1, %shape) {has_side_effect = true, indices_of_shape_operands = dense<1> : tensor<1xi64>} : (tensor<?xui32>, tensor<1xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func private @failed_assertion(%x: tensor<3xf32>) {
  // expected-error @+1 {{cannot run its module on (tensor<3xf32>): the size must be 4, not 3}}
  "tf.XlaCallModule"(%x) {Sout = [], _entry_function = @entry, module = "", version = 9 : i64} : (tensor<3xf32>) -> ()
  return
}
func.func private @entry(%x: tensor<?xf32>) attributes {_from_xla_call_module} {
  %four = stablehlo.constant dense<4> : tensor<i32>
  %size = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %fits = stablehlo.compare EQ, %size, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%fits, %four, %size) {error_message = "the size must be {0}, not {1}", has_side_effect = true} : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
  return
}

// -----

func.func private @too_few_operands() {
  // expected-error @+1 {{has 0 operands, but its module has 1}}
  "tf.XlaCallModule"() {Sout = [], module = "func.func @main(%x: tensor<f32>) { return }", version = 9 : i64} : () -> ()
  return
}

// -----

func.func private @recursive(%x: tensor<3xf32>) {
  // expected-error @+1 {{@main calls itself, so its sizes cannot be fixed}}
  "tf.XlaCallModule"(%x) {Sout = [], module = "func.func @main(%x: tensor<?xf32>) { call @main(%x) : (tensor<?xf32>) -> () return }", version = 9 : i64} : (tensor<3xf32>) -> ()
  return
}
