// RUN: tfx-opt %s -split-input-file -tfl-lower-branches --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK: %[[INDEX:.*]] = "tf.SelectV2"
// CHECK: %[[FIRST:.*]] = "tf.Less"(%[[INDEX]],
// CHECK: "tf.IfRegion"(%[[FIRST]])
// CHECK-NEXT: f = @negate
// CHECK: "tf.IfRegion"
// CHECK-NEXT: f = @square
// CHECK: f = @same
func.func @main(%index: tensor<i32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Case"(%index, %x) {branches = [@negate, @square, @same], is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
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
func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @out_of_range(
// CHECK-NOT: tf.Case
func.func @out_of_range(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %low = arith.constant dense<-1> : tensor<i32>
  %high = arith.constant dense<7> : tensor<i32>
  %y = "tf.Case"(%low, %x) {branches = [@negate, @square, @same], is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  %z = "tf.Case"(%high, %x) {branches = [@negate, @square, @same], is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  return %y, %z : tensor<2xf32>, tensor<2xf32>
}
// CHECK-LABEL: func.func @number(
// CHECK: %[[FLAG:.*]] = "tf.NotEqual"(%arg0,
// CHECK-NEXT: "tf.If"(%[[FLAG]],
func.func @number(%flag: tensor<f32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
// CHECK-LABEL: func.func @vector(
// CHECK-NEXT: "tf.Size"(%arg0)
func.func @vector(%flag: tensor<1xi1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @square, is_stateless = false} : (tensor<1xi1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
// CHECK-LABEL: func.func @unranked(
// CHECK: "tf.Any"
func.func @unranked(%scalar: tensor<i1>, %vector: tensor<2xi1>) -> (tensor<i1>, tensor<i1>) {
  %a = "tf.Identity"(%scalar) : (tensor<i1>) -> tensor<*xi1>
  %b = "tf.Identity"(%vector) : (tensor<2xi1>) -> tensor<*xi1>
  %c = "tf.ToBool"(%a) : (tensor<*xi1>) -> tensor<i1>
  %d = "tf.ToBool"(%b) : (tensor<*xi1>) -> tensor<i1>
  return %c, %d : tensor<i1>, tensor<i1>
}
// CHECK-LABEL: func.func @plain(
// CHECK-NEXT: "tf.If"(%arg0,
func.func @plain(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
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
func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
