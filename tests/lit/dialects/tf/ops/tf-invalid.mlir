// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @main(%x: tensor<7xf32>) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %y = "tf.Exp"(%x) : (tensor<7xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @main(%x: tensor<7xf32>, %z: tensor<9xf32>) {
  // expected-error@+1 {{operands don't have broadcast-compatible shapes}}
  %y = "tf.Sub"(%x, %z) : (tensor<7xf32>, tensor<9xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @main(%x: tensor<7xf32>) {
  // expected-error@+1 {{result type '9' not broadcast compatible}}
  %y = "tf.Sub"(%x, %x) : (tensor<7xf32>, tensor<7xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @main(%x: tensor<7xf32>, %amounts: tensor<2xi32>) {
  // expected-error@+1 {{failed to verify that operand 1 is 2-D}}
  %y = "tf.Pad"(%x, %amounts) : (tensor<7xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @main(%x: tensor<7xf32>) {
  %good = "tf.Const"() {value = dense<[7, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %bad = "tf.Const"() {value = dense<[2, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // The two have one signature, so only their constants tell them apart.
  %y = "tf.Reshape"(%x, %good) : (tensor<7xf32>, tensor<2xi32>) -> tensor<*xf32>
  // expected-error@+1 {{number of elements be a multiple of 2, but got 7}}
  %z = "tf.Reshape"(%x, %bad) : (tensor<7xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @main(%x: tensor<7x9xf32>) {
  // expected-error@+1 {{result count must be equal to 7}}
  %y:2 = "tf.Unpack"(%x) : (tensor<7x9xf32>) -> (tensor<9xf32>, tensor<9xf32>)
  return
}

// -----

func.func @main(%x: tensor<7x9xf32>) {
  // expected-error@+1 {{requires dimension size of result to match rank of operand}}
  %y = "tf.Shape"(%x) : (tensor<7x9xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @main(%x: tensor<7x9x9xf32>) {
  // expected-error@+1 {{found invalid output dimension on row, expected 9 but got 8}}
  %y = "tf.BatchMatMulV2"(%x, %x) : (tensor<7x9x9xf32>, tensor<7x9x9xf32>) -> tensor<7x8x9xf32>
  return
}

// -----

func.func @main(%x: tensor<1x9x9x2xf32>, %w: tensor<4x4x2x5xf32>) {
  // expected-error@+2 {{failed to infer returned types}}
  // expected-error@+1 {{inferred type(s) 'tensor<1x3x3x5xf32>' are incompatible}}
  %y = "tf.Conv2D"(%x, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x9x9x2xf32>, tensor<4x4x2x5xf32>) -> tensor<1x4x4x5xf32>
  return
}

// -----

func.func @main(%x: tensor<7xf32>) {
  // expected-error@+1 {{requires num_bits to be between 2 and 16}}
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {num_bits = 17} : (tensor<7xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @main(%n: tensor<i32>) {
  // expected-error@+1 {{must have exactly one subtype in the result variant type}}
  %list = "tf.TensorListReserve"(%n, %n) : (tensor<i32>, tensor<i32>) -> tensor<!tf_type.variant>
  return
}

// -----

func.func @main() {
  // expected-error@+1 {{attribute 'host_mlir_module' can not be deserialized}}
  "tf._XlaHostComputeMlir"() {host_mlir_module = "{", recv_key = "r", send_key = "s"} : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error@+1 {{'f' attribute refers to an undefined function: gone}}
  "tf.LegacyCall"() {f = @gone} : () -> ()
  return
}

// -----

func.func @main(%p: tensor<i1>) {
  // expected-error@+1 {{'then_branch' inputs (size = 1) should have the same number of values as inputs (size = 0)}}
  "tf.If"(%p) {then_branch = @main, else_branch = @main, is_stateless = true} : (tensor<i1>) -> ()
  return
}

// -----

func.func @main(%p: tensor<i1>) {
  // expected-error@+1 {{requires cond function to have exactly one result}}
  %q = "tf.While"(%p) {cond = @main, body = @main, is_stateless = true} : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @main(%p: tensor<i1>) {
  // expected-error@+1 {{source has 1 operands, but target successor needs 0}}
  "tf.IfRegion"(%p) ({ "tf.Yield"() : () -> () }, { "tf.Yield"(%p) : (tensor<i1>) -> () }) {is_stateless = true} : (tensor<i1>) -> ()
  return
}
