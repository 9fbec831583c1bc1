// RUN: tfx-opt %s -canonicalize --explain-pattern=subtract_negation --verify-diagnostics --check-semantics | FileCheck %s
// RUN: tfx-opt %s -canonicalize=disable-patterns=subtract_negation --explain-pattern=subtract_negation 2>&1 | FileCheck %s --check-prefix=OFF

// CHECK: "tf.AddV2"(%arg0, %arg1)
// OFF: warning: 'subtract_negation' was never tried
// OFF-NOT: tf.AddV2
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %negated = "tf.Neg"(%y) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-remark@+1 {{'subtract_negation' matches here}}
  %a = "tf.Sub"(%x, %negated) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %size = "tf.Abs"(%y) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-remark@+1 {{an operand of 'tf.Sub' is a result of 'tf.Abs', not of 'tf.Neg'}}
  %b = "tf.Sub"(%a, %size) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %b : tensor<2xf32>
}
