// RUN: tfx-opt %s -convert-tf-control-flow-to-scf --check-strict | FileCheck %s
// RUN: tfx-opt %s -convert-tf-control-flow-to-scf -tf-shape-inference -canonicalize -sccp -cse -inline --check-strict -o %t

// CHECK-LABEL: func.func @branch(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<i1>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<?xf32> {
// CHECK-NEXT: %[[EXTRACT:[-a-zA-Z0-9_.]+]] = tensor.extract %[[ARG_0]][] : tensor<i1>
// CHECK-NEXT: %[[IF:[-a-zA-Z0-9_.]+]] = scf.if %[[EXTRACT]] -> (tensor<?xf32>) {
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_1]]) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[NEG]]) <{Truncate = false}> : (tensor<2xf32>) -> tensor<?xf32>
// CHECK-NEXT: scf.yield %[[CAST]] : tensor<?xf32>
// CHECK-NEXT: } else {
// CHECK-NEXT: %[[CAST_1:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_1]]) <{Truncate = false}> : (tensor<2xf32>) -> tensor<?xf32>
// CHECK-NEXT: scf.yield %[[CAST_1]] : tensor<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return %[[IF]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @branch(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xf32> {
  %y = "tf.IfRegion"(%flag) ({
    %negated = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"(%negated) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @growing_variable(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2xf32>) -> tensor<?xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<7> : tensor<i32>}> : () -> tensor<i32>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_0]]) <{Truncate = false}> : (tensor<2xf32>) -> tensor<*xf32>
// CHECK-NEXT: %[[WHILE:[-a-zA-Z0-9_.]+]] = scf.while (%[[ARG_1:[-a-zA-Z0-9_.]+]] = %[[CAST]]) : (tensor<*xf32>) -> tensor<*xf32> {
// CHECK-NEXT: %[[SIZE:[-a-zA-Z0-9_.]+]] = "tf.Size"(%[[ARG_1]]) : (tensor<*xf32>) -> tensor<i32>
// CHECK-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = "tf.Less"(%[[SIZE]], %[[CONST_1]]) : (tensor<i32>, tensor<i32>) -> tensor<i1>
// CHECK-NEXT: %[[EXTRACT:[-a-zA-Z0-9_.]+]] = tensor.extract %[[LESS]][] : tensor<i1>
// CHECK-NEXT: scf.condition(%[[EXTRACT]]) %[[ARG_1]] : tensor<*xf32>
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<*xf32>):
// CHECK-NEXT: %[[CAST_1:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_2]]) <{Truncate = false}> : (tensor<*xf32>) -> tensor<?xf32>
// CHECK-NEXT: %[[CONCAT_V2:[-a-zA-Z0-9_.]+]] = "tf.ConcatV2"(%[[CAST_1]], %[[ARG_0]], %[[CONST]]) : (tensor<?xf32>, tensor<2xf32>, tensor<i32>) -> tensor<?xf32>
// CHECK-NEXT: %[[CAST_2:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[CONCAT_V2]]) <{Truncate = false}> : (tensor<?xf32>) -> tensor<*xf32>
// CHECK-NEXT: scf.yield %[[CAST_2]] : tensor<*xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[CAST_3:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[WHILE]]) <{Truncate = false}> : (tensor<*xf32>) -> tensor<?xf32>
// CHECK-NEXT: return %[[CAST_3]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @growing_variable(%x: tensor<2xf32>) -> tensor<?xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %limit = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.WhileRegion"(%x) ({
  ^bb0(%so_far: tensor<*xf32>):
    %size = "tf.Size"(%so_far) : (tensor<*xf32>) -> tensor<i32>
    %go = "tf.Less"(%size, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%so_far: tensor<?xf32>):
    %longer = "tf.ConcatV2"(%so_far, %x, %zero) : (tensor<?xf32>, tensor<2xf32>, tensor<i32>) -> tensor<?xf32>
    "tf.Yield"(%longer) : (tensor<?xf32>) -> ()
  }) {is_stateless = true, shape_invariant} : (tensor<2xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
