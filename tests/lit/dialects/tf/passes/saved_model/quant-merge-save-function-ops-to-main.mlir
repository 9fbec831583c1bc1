// RUN: tfx-opt %s -quant-merge-save-function-ops-to-main --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-NOT: tf_quant__save
// CHECK: func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.string> {{.*}}inputs = "x,__tf_file_prefix:0"
// CHECK: %[[WRITTEN:.*]] = tf_executor.island wraps "tf.Write"(%arg1)
// CHECK-NEXT: %{{.*}}, %[[SAVED:.*]] = tf_executor.island(%[[WRITTEN]]) wraps "tf.Identity"(%arg1)
// CHECK-NEXT: tf_executor.fetch %arg0, %[[SAVED]] :
func.func private @tf_quant__save(%prefix: tensor<!tf_type.string>) {
  tf_executor.graph {
    %written = tf_executor.island wraps "tf.Write"(%prefix) : (tensor<!tf_type.string>) -> ()
    tf_executor.fetch %written : !tf_executor.control
  }
  return
}
func.func @main(%x: tensor<i8>) -> tensor<i8> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %y = tf_executor.graph {
    tf_executor.fetch %x : tensor<i8>
  }
  return %y : tensor<i8>
}

// -----

// expected-error@+1 {{must take the file prefix}}
func.func private @tf_quant__save() {
  tf_executor.graph {}
  return
}
func.func @main() {
  tf_executor.graph {}
  return
}
