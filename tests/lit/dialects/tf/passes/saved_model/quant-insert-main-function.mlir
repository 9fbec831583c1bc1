// RUN: tfx-opt %s -quant-insert-main-function --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func private @main_0(%arg0: tensor<i8>) -> tensor<i8>
// CHECK: func private @log(%arg0: tensor<i8>)
// CHECK: func @main({{.*}}inputs = "main_0_x:0,log_x:0", outputs = "y:1"
// CHECK-NEXT: %0 = "tf.PartitionedCall"(%arg0) {{.*}}@main_0
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg1) {{.*}}@log
// CHECK-NEXT: %1:2 = "tf.IdentityN"(%0, %0)
// CHECK-NEXT: return %1#1
module attributes {tf_saved_model.semantics} {
  func.func @main(%x: tensor<i8> {tf_saved_model.index_path = ["x"]}) -> (tensor<i8> {tf_saved_model.index_path = ["y"]}) attributes {tf.entry_function = {inputs = "x:0", outputs = "y:1"}, tf_saved_model.exported_names = ["echo"]} {
    return %x : tensor<i8>
  }
  func.func @log(%x: tensor<i8> {tf_saved_model.index_path = ["x"]}) attributes {tf.entry_function = {inputs = "x:0"}, tf_saved_model.exported_names = ["log"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{names 0 inputs, but there are 1}}
  func.func @unnamed(%x: tensor<i8> {tf_saved_model.index_path = ["x"]}) attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["unnamed"]} {
    return
  }
}
