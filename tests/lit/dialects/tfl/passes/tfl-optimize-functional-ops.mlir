// RUN: tfx-opt %s -split-input-file -tfl-optimize-functional-ops --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: "tf.Square"(%arg0)
// CHECK-NEXT: return
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %flag = arith.constant dense<false> : tensor<i1>
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @unused(
// CHECK-NEXT: return
func.func @unused(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %x : tensor<2xf32>
}
// CHECK-LABEL: func.func @called(
// CHECK-NEXT: "tf.Neg"(%arg0)
// CHECK-NEXT: return
func.func @called(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.PartitionedCall"(%x) {f = @negate, config = "", config_proto = "", executor_type = ""} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
// A vector is true, whatever it holds.
// CHECK-LABEL: func.func @vector(
// CHECK: "tf.If"
func.func @vector(%x: tensor<2xf32>) -> tensor<2xf32> {
  %flag = arith.constant dense<false> : tensor<1xi1>
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<1xi1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func private @endless(
// CHECK: "tf.If"
func.func private @endless(%x: tensor<2xf32>) -> tensor<2xf32> {
  %flag = arith.constant dense<true> : tensor<i1>
  %y = "tf.If"(%flag, %x) {then_branch = @endless, else_branch = @endless, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func @other(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
