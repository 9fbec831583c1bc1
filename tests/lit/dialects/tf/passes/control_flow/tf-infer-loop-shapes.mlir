// RUN: tfx-opt %s -split-input-file -tf-infer-loop-shapes --check-semantics | FileCheck %s

// The first keeps its shape and the second its rank. The third changes only in the second iteration.
// CHECK-LABEL: func.func private @step(
// CHECK-SAME: %arg0: tensor<i32>, %arg1: tensor<2xf32>, %arg2: tensor<?xf32>, %arg3: tensor<?xf32>)
func.func @main(%x: tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %last:4 = "tf.While"(%zero, %x, %x, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xi32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return %last#1, %last#2, %last#3 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
func.func private @more(%i: tensor<*xi32>, %a: tensor<*xf32>, %b: tensor<*xf32>, %c: tensor<*xf32>) -> tensor<*xi1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi1>
  return %more : tensor<*xi1>
}
func.func private @step(%i: tensor<*xi32>, %a: tensor<*xf32>, %b: tensor<*xf32>, %c: tensor<*xf32>) -> (tensor<*xi32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %negated = "tf.Neg"(%a) : (tensor<*xf32>) -> tensor<*xf32>
  %longer = "tf.ConcatV2"(%b, %a, %axis) : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %next, %negated, %longer, %b : tensor<*xi32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: func.func @rank_grows(
// CHECK-LABEL: func.func private @step(
// CHECK-SAME: %arg0: tensor<i32>, %arg1: tensor<*xf32>)
// CHECK: "tf.Rank"(%arg1)
func.func @rank_grows(%x: tensor<2xf32>) -> tensor<*xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %last:2 = "tf.While"(%zero, %x) {cond = @more, body = @step, is_stateless = false, shape_invariant} : (tensor<i32>, tensor<2xf32>) -> (tensor<*xi32>, tensor<*xf32>)
  return %last#1 : tensor<*xf32>
}
func.func private @more(%i: tensor<*xi32>, %a: tensor<*xf32>) -> tensor<*xi1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi1>
  return %more : tensor<*xi1>
}
func.func private @step(%i: tensor<*xi32>, %a: tensor<*xf32>) -> (tensor<*xi32>, tensor<*xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  %rank = "tf.Rank"(%a) : (tensor<*xf32>) -> tensor<i32>
  %deeper = "tf.ExpandDims"(%a, %rank) : (tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %next, %deeper : tensor<*xi32>, tensor<*xf32>
}
