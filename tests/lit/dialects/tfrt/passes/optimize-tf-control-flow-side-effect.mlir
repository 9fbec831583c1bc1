// RUN: tfx-opt %s -split-input-file -tfrt-optimize-tf-control-flow-side-effect --check-semantics | FileCheck %s

// CHECK-LABEL: func @table_never_changes
// CHECK: is_stateless = true
func.func @table_never_changes(%flag: tensor<i1>, %key: tensor<i32>) -> tensor<i32> {
  %table = "tf.MutableHashTableV2"() {key_dtype = i32, value_dtype = i32, shared_name = "t"} : () -> tensor<!tf_type.resource>
  %0 = "tf.If"(%flag, %table, %key) {then_branch = @find, else_branch = @find, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
func.func private @find(%table: tensor<!tf_type.resource>, %key: tensor<i32>) -> tensor<i32> {
  %0 = "tf.LookupTableFindV2"(%table, %key, %key) : (tensor<!tf_type.resource>, tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// CHECK-LABEL: func @table_changes
// CHECK: is_stateless = false
func.func @table_changes(%flag: tensor<i1>, %key: tensor<i32>) -> tensor<i32> {
  %table = "tf.MutableHashTableV2"() {key_dtype = i32, value_dtype = i32, shared_name = "t"} : () -> tensor<!tf_type.resource>
  %0 = "tf.If"(%flag, %table, %key) {then_branch = @find, else_branch = @find, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource>, tensor<i32>) -> tensor<i32>
  "tf.LookupTableInsertV2"(%table, %key, %key) : (tensor<!tf_type.resource>, tensor<i32>, tensor<i32>) -> ()
  return %0 : tensor<i32>
}
func.func private @find(%table: tensor<!tf_type.resource>, %key: tensor<i32>) -> tensor<i32> {
  %0 = "tf.LookupTableFindV2"(%table, %key, %key) : (tensor<!tf_type.resource>, tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
