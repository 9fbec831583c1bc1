// RUN: tfx-opt %s -tfrt-reorder-tf-assert --check-semantics | FileCheck %s

// CHECK-LABEL: func @passes_reads_but_no_write
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: tf.Assert
// CHECK-NEXT: tf.If
// CHECK-NEXT: tf.AssignVariableOp
func.func @passes_reads_but_no_write(%ok: tensor<i1>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.Assert"(%ok, %ok) : (tensor<i1>, tensor<i1>) -> ()
  %unused = "tf.If"(%ok, %ok) {then_branch = @check, else_branch = @check, is_stateless = false} : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func @used_branch_stays
// CHECK-NEXT: tf.If
// CHECK-NEXT: tf.LogicalNot
func.func @used_branch_stays(%ok: tensor<i1>) -> tensor<i1> {
  %0 = "tf.If"(%ok, %ok) {then_branch = @check, else_branch = @check, is_stateless = false} : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %1 = "tf.LogicalNot"(%0) : (tensor<i1>) -> tensor<i1>
  return %1 : tensor<i1>
}

func.func private @check(%ok: tensor<i1>) -> tensor<i1> {
  "tf.Assert"(%ok, %ok) : (tensor<i1>, tensor<i1>) -> ()
  return %ok : tensor<i1>
}
