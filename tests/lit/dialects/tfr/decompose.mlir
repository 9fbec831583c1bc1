// RUN: tfx-opt %s -tfr-decompose -verify-diagnostics | FileCheck %s

tfr.func @tf__repeat(%x: !tfr.tensor, %times: index {tfr.name = "times", tfr.default = 1 : index},
                     %mode: !tfr.attr {tfr.name = "mode", tfr.default = "sin"}) -> !tfr.tensor {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %sin = tfr.constant "sin" -> !tfr.attr
  %is_sin = tfr.equal %mode, %sin -> i1
  %y = scf.for %i = %zero to %times step %one iter_args(%last = %x) -> (!tfr.tensor) {
    %next = scf.if %is_sin -> !tfr.tensor {
      %0 = tfr.call @tf__sin(%last) : (!tfr.tensor) -> !tfr.tensor
      scf.yield %0 : !tfr.tensor
    } else {
      %0 = tfr.call @tf__cos(%last) : (!tfr.tensor) -> !tfr.tensor
      scf.yield %0 : !tfr.tensor
    }
    scf.yield %next : !tfr.tensor
  }
  tfr.return %y : !tfr.tensor
}

tfr.func @tf__tanh(%x: !tfr.tensor) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}

// CHECK-LABEL: func.func @defaults
// CHECK-NEXT: "tfr.cast"(%arg0)
// CHECK-NEXT: tfr.call @tf__sin
// CHECK-NEXT: "tfr.cast"
// CHECK-NEXT: return
func.func @defaults(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Repeat"(%x) {T = f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func @twice_on_a_device
// CHECK: %[[FIRST:.*]] = tfr.call @tf__cos(%{{.*}}) {device = "/GPU:0"}
// CHECK-NEXT: tfr.call @tf__cos(%[[FIRST]]) {device = "/GPU:0"}
// CHECK-NEXT: "tfr.cast"
func.func @twice_on_a_device(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Repeat"(%x) {times = 2, mode = "cos", device = "/GPU:0", _output_shapes = [#tf_type.shape<2>]} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func @others_stay
// CHECK-NEXT: "tf.Tanh"
// CHECK-NEXT: "tf.Undefined"
// CHECK-NEXT: "tf.Repeat"
// CHECK-NEXT: "tf.Repeat"
func.func @others_stay(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Undefined"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error@+1 {{does not fit @tf__repeat: it has 2 operand(s), not 1}}
  %2 = "tf.Repeat"(%1, %1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // expected-error@+1 {{Denied unregistered attribute was found: count}}
  %3 = "tf.Repeat"(%2) {count = 3} : (tensor<2xf32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
