// RUN: tfx-opt %s -tf-select-signatures=names=plain -tf-name-constants -tf-signature-to-graph --check-semantics --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: not tfx-opt %s -tf-verify-convertible=state=false 2>&1 | FileCheck %s --check-prefix=STATE
// RUN: tfx-opt %s -tf-verify-convertible

// An initializer that the signature does not need is dropped.
// CHECK-NOT: @init
// CHECK: @plain{{.*}}inputs = "x", outputs = "x_1"
// CHECK-NEXT: "tf.Const"{{.*}} loc("scale/constant")
// CHECK-NEXT: "tf.Mul"{{.*}} loc("scale")
// STATE: error: the model cannot be converted:
// STATE-NEXT: HashTableV2 in node 'words' is a table that an initializer must fill
// STATE-NEXT: remedy: write a SavedModel
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %t = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "t"} : () -> tensor<!tf_type.resource>
    %k = "tf.Const"() {value = dense<[1]> : tensor<1xi64>} : () -> tensor<1xi64>
    "tf.LookupTableImportV2"(%t, %k, %k) : (tensor<!tf_type.resource>, tensor<1xi64>, tensor<1xi64>) -> ()
    return
  }
  func.func @size() -> (tensor<i64> {tf_saved_model.index_path = ["n"]}) attributes {tf_saved_model.exported_names = ["size"]} {
    %t = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "t"} : () -> tensor<!tf_type.resource> loc("words")
    %n = "tf.LookupTableSizeV2"(%t) : (tensor<!tf_type.resource>) -> tensor<i64>
    return %n : tensor<i64>
  }
  func.func @plain(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["x"]}) attributes {tf_saved_model.exported_names = ["plain"]} {
    %c = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32> loc("scale")
    %y = "tf.Mul"(%x, %c) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("scale")
    return %y : tensor<f32>
  }
}
