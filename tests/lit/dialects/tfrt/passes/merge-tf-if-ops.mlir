// RUN: tfx-opt %s -tfrt-merge-tf-if-ops --check-semantics | FileCheck %s

// CHECK-LABEL: func private @neighbours_merged_if_0_0_then
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: tf.AssignAddVariableOp
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-LABEL: func @neighbours(
// CHECK-NEXT: %0:2 = "tf.If"
// CHECK-SAME: is_stateless = false
// CHECK-NEXT: return %0#0, %0#1
func.func @neighbours(%flag: tensor<i1>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.If"(%flag, %v) {then_branch = @double, else_branch = @read, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.If"(%flag, %v) {then_branch = @read, else_branch = @double, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @write_in_between(
// CHECK-NEXT: tf.If
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: tf.If
func.func @write_in_between(%flag: tensor<i1>, %v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.If"(%flag, %v) {then_branch = @double, else_branch = @read, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %1 = "tf.If"(%flag, %v) {then_branch = @read, else_branch = @double, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @other_condition(
// CHECK-NEXT: "tf.If"(%arg0
// CHECK-NEXT: "tf.If"(%arg1
func.func @other_condition(%flag: tensor<i1>, %other: tensor<i1>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.If"(%flag, %v) {then_branch = @double, else_branch = @read, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.If"(%other, %v) {then_branch = @read, else_branch = @double, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

func.func private @read(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @double(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %0 : tensor<f32>
}
