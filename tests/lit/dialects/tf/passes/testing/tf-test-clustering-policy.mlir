// RUN: tfx-opt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics -tf-test-clustering-policy
// RUN: tfx-opt %s -allow-unregistered-dialect -split-input-file -tf-test-clustering-policy=form-clusters | FileCheck %s

// The stronger of two constraints holds.
// CHECK-LABEL: func @strongest
// CHECK-NEXT: "tf_device.cluster"() <{policy = "test"}>
// CHECK-NEXT: "test.OpA"
// CHECK-NEXT: "test.OpB"
// CHECK-NEXT: tf_device.return
func.func @strongest(%x: tensor<*xf32>, %known: tensor<f32>) -> tensor<*xf32> {
  // expected-remark@below {{operand #0 constrained to: shape}}
  // expected-remark@below {{operand #1 constrained to: rank}}
  %a = "test.OpA"(%x, %known) : (tensor<*xf32>, tensor<f32>) -> tensor<f32>
  // expected-remark@below {{operand #0 constrained to: shape}}
  // expected-remark@below {{operand #1 constrained to: shape}}
  %b = "test.OpB"(%a, %x) : (tensor<f32>, tensor<*xf32>) -> tensor<*xf32>
  return %b : tensor<*xf32>
}

// -----

func.func @misspelt(%x: tensor<*xf32>) -> (tensor<*xf32> {tf.constraint = "size"}) { // expected-error {{must be "rank", "shape" or "value"}}
  return %x : tensor<*xf32>
}

// -----

func.func @stuck(%x: tensor<*xf32>) -> (tensor<*xf32> {tf.constraint = "rank"}) {
  // expected-error@below {{failed to propagate results constraints: 0:rank}}
  %y = "tf.Sin"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  // expected-remark@below {{operand #0 constrained to: rank}}
  return %y : tensor<*xf32>
}
