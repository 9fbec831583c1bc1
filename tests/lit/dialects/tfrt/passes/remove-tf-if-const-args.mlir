// RUN: tfx-opt %s -tfrt-remove-tf-if-const-args --check-semantics | FileCheck %s

// CHECK-LABEL: func private @negate_removed_const_args_0(%arg0: tensor<f32>)
// CHECK-NEXT: %cst = "tf.Const"
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%cst, %arg0)
// CHECK-LABEL: func @main
// CHECK: "tf.If"(%arg0, %arg1) <{else_branch = @add_removed_const_args_0,
// CHECK-NEXT: "tf.If"(%cst_0, %0, %arg1) <{else_branch = @add,
func.func @main(%flag: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %0 = "tf.If"(%flag, %two, %x) {then_branch = @negate, else_branch = @add, is_stateless = true} : (tensor<i1>, tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.If"(%no, %0, %x) {then_branch = @negate, else_branch = @add, is_stateless = true} : (tensor<i1>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @negate(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @add(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "tf.AddV2"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
