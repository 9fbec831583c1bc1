// RUN: tfx-opt %s -mark-functions-noinline=noinline-functions=kept,absent -inline --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: f = @kept
// CHECK-NEXT: tf.Neg
// CHECK: func private @kept{{.*}}tf._noinline = true
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %a = "tf.PartitionedCall"(%x) {f = @kept} : (tensor<i32>) -> tensor<i32>
  %b = "tf.PartitionedCall"(%a) {f = @other} : (tensor<i32>) -> tensor<i32>
  return %b : tensor<i32>
}
func.func private @kept(%x: tensor<i32>) -> tensor<i32> {
  %y = "tf.Square"(%x) : (tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}
func.func private @other(%x: tensor<i32>) -> tensor<i32> {
  %y = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}
