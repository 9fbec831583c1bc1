// RUN: tfx-opt %s -tfl-name-entries --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-name-entries=signatures=false | FileCheck %s --check-prefix=BARE

// serving_default moves to the front. A key that is taken gets another name, and tensors that have names keep them.
// CHECK: func.func @second
// CHECK-SAME: tf.entry_function = {inputs = "pixels:0", outputs = "y_{{[0-9]}}"}
// CHECK: func.func @first
// CHECK-SAME: tf.entry_function = {inputs = "a_b", outputs = "y"}

// BARE-NOT: tf_saved_model
// BARE: inputs = "pixels:0"
// BARE-NOT: tf_saved_model
module attributes {tf_saved_model.semantics} {
  func.func @first(%x: tensor<2xf32> {tf_saved_model.index_path = ["a,b"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["encode"]} {
    %0 = "tfl.tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
  func.func @second(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf.entry_function = {inputs = "pixels:0"}, tf_saved_model.exported_names = ["serving_default"]} {
    %0 = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
