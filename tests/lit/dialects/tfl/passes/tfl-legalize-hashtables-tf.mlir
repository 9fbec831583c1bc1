// RUN: tfx-opt %s -split-input-file -tfl-legalize-hashtables-tf --safe --check-semantics | FileCheck %s

// Two tables without names stay two. The one of i32 holds i64.
// CHECK-LABEL: func.func @unnamed(
// CHECK: %[[FULL:.*]] = "tfl.hashtable"() <{key_dtype = i64, table_id = 0 : i32, value_dtype = !tf_type.string}>
// CHECK: %[[OTHER:.*]] = "tfl.hashtable"() <{key_dtype = i64, table_id = 1 : i32,
// CHECK: "tfl.hashtable_import"(%[[FULL]],
// CHECK: %[[IDS:.*]] = "tfl.cast"(%arg0) : (tensor<8xi32>) -> tensor<8xi64>
// CHECK: "tfl.hashtable_find"(%[[FULL]], %[[IDS]],
// CHECK: %[[SIZE:.*]] = "tfl.hashtable_size"(%[[OTHER]]) {{.*}} -> tensor<1xi64>
// CHECK: "tfl.reshape"(%[[SIZE]],
!table = tensor<!tf_type.resource>
func.func @unnamed(%ids: tensor<8xi32>) -> (tensor<8x!tf_type.string>, tensor<i64>) {
  %keys = arith.constant dense<[1, 2]> : tensor<2xi32>
  %names = arith.constant dense<["cat", "dog"]> : tensor<2x!tf_type.string>
  %none = arith.constant dense<"none"> : tensor<!tf_type.string>
  %full = "tf.HashTableV2"() {key_dtype = i32, value_dtype = !tf_type.string} : () -> !table
  %other = "tf.HashTableV2"() {key_dtype = i64, value_dtype = !tf_type.string} : () -> !table
  "tf.LookupTableImportV2"(%full, %keys, %names) : (!table, tensor<2xi32>, tensor<2x!tf_type.string>) -> ()
  %found = "tf.LookupTableFindV2"(%full, %ids, %none) : (!table, tensor<8xi32>, tensor<!tf_type.string>) -> tensor<8x!tf_type.string>
  %size = "tf.LookupTableSizeV2"(%other) : (!table) -> tensor<i64>
  return %found, %size : tensor<8x!tf_type.string>, tensor<i64>
}

// -----

// CHECK-LABEL: func.func @of_floats(
// CHECK-NEXT: "tf.HashTableV2"
// CHECK-NEXT: "tf.LookupTableSizeV2"
func.func @of_floats() -> tensor<i64> {
  %table = "tf.HashTableV2"() {key_dtype = i64, value_dtype = f32} : () -> tensor<!tf_type.resource>
  %size = "tf.LookupTableSizeV2"(%table) : (tensor<!tf_type.resource>) -> tensor<i64>
  return %size : tensor<i64>
}
