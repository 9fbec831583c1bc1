// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-stack-ops-decomposition

!stack = tensor<!tf_type.resource>

// One could be reshaped to the other, which would be wrong.
func.func @main(%wide: tensor<2x3xf32>, %tall: tensor<3x2xf32>) {
  %room = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{cannot infer element shape of stack}}
  %stack = "tf.StackV2"(%room) {elem_type = f32} : (tensor<i32>) -> !stack
  %0 = "tf.StackPushV2"(%stack, %wide) : (!stack, tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tf.StackPushV2"(%stack, %tall) : (!stack, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

!stack = tensor<!tf_type.resource>

func.func @main(%x: tensor<f32>) {
  %unlimited = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{unknown max element count}}
  %stack = "tf.StackV2"(%unlimited) {elem_type = f32} : (tensor<i32>) -> !stack
  %0 = "tf.StackPushV2"(%stack, %x) : (!stack, tensor<f32>) -> tensor<f32>
  return
}

// -----

!stack = tensor<!tf_type.resource>

func.func @main(%x: tensor<f32>, %flag: tensor<i1>) {
  %room = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.StackV2"(%room) {elem_type = f32} : (tensor<i32>) -> !stack
  %b = "tf.StackV2"(%room) {elem_type = f32} : (tensor<i32>) -> !stack
  %0 = "tf.StackPushV2"(%a, %x) : (!stack, tensor<f32>) -> tensor<f32>
  %1 = "tf.StackPushV2"(%b, %x) : (!stack, tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{replaces the stack of loop variable #1}}
  %end:3 = "tf.While"(%flag, %a, %b) {cond = @more, body = @swap, is_stateless = false} : (tensor<i1>, !stack, !stack) -> (tensor<i1>, !stack, !stack)
  return
}
func.func private @more(%flag: tensor<i1>, %a: !stack, %b: !stack) -> tensor<i1> {
  return %flag : tensor<i1>
}
func.func private @swap(%flag: tensor<i1>, %a: !stack, %b: !stack) -> (tensor<i1>, !stack, !stack) {
  return %flag, %b, %a : tensor<i1>, !stack, !stack
}
