// RUN: tfx-opt %s -tfl-legalize-tf-while --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: %0 = "tfl.while"(%arg0) <{is_stateless = true}>
// CHECK: %1 = func.call @is_small(%arg1)
// CHECK-NEXT: "tfl.yield"(%1) : (tensor<i1>)
// CHECK: %1 = func.call @grow(%arg1)
// CHECK-NEXT: "tfl.yield"(%1) : (tensor<i32>)
// CHECK: return %0
// CHECK-LABEL: func.func private @is_small(
// CHECK-LABEL: func.func private @grow(
func.func @main(%start: tensor<i32>) -> tensor<i32> {
  %last = "tf.While"(%start) {cond = @is_small, body = @grow, is_stateless = true} : (tensor<i32>) -> tensor<i32>
  return %last : tensor<i32>
}
func.func @is_small(%i: tensor<i32>) -> tensor<i1> {
  %limit = arith.constant dense<10> : tensor<i32>
  %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func @grow(%i: tensor<i32>) -> tensor<i32> {
  %step = arith.constant dense<3> : tensor<i32>
  %next = "tf.AddV2"(%i, %step) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %next : tensor<i32>
}
