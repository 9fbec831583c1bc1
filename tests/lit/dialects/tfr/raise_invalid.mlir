// RUN: tfx-opt %s -tfr-raise-to-tf -verify-diagnostics | FileCheck %s

// CHECK-NOT: "tf.Sqrt"
// CHECK: tfr.call @tf__sqrt
func.func @no_such_root(%x: tensor<2xi1>) -> !tfr.tensor {
  %0 = "tfr.cast"(%x) : (tensor<2xi1>) -> !tfr.tensor
  // expected-error@+1 {{'tf.Sqrt' op operand #0 must be}}
  %1 = tfr.call @tf__sqrt(%0) : (!tfr.tensor) -> !tfr.tensor
  return %1 : !tfr.tensor
}
