// RUN: tfx-opt %s -tf-executor-split-into-island-per-op --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @three_ops
// CHECK: %outputs, %control = tf_executor.island wraps "tf.Abs"(%arg0)
// CHECK-NEXT: %control_0 = tf_executor.island wraps "tf.Beep"(%outputs)
// CHECK-NEXT: %outputs_1, %control_2 = tf_executor.island wraps "tf.Neg"(%outputs)
// CHECK-NEXT: tf_executor.fetch %outputs_1 : tensor<i32>
func.func @three_ops(%x: tensor<i32>) -> tensor<i32> {
  %y = tf_executor.graph {
    %all:2 = tf_executor.island {
      %abs = "tf.Abs"(%x) : (tensor<i32>) -> tensor<i32>
      "tf.Beep"(%abs) : (tensor<i32>) -> ()
      %neg = "tf.Neg"(%abs) : (tensor<i32>) -> tensor<i32>
      tf_executor.yield %neg : tensor<i32>
    }
    tf_executor.fetch %all#0, %all#1 : tensor<i32>, !tf_executor.control
  }
  return %y : tensor<i32>
}

// CHECK-LABEL: func @no_ops
// CHECK: "tf.IdentityN"(%arg0, %arg0)
func.func @no_ops(%x: tensor<i32>) {
  tf_executor.graph {
    %twice:3 = tf_executor.island { tf_executor.yield %x, %x : tensor<i32>, tensor<i32> }
  }
  return
}

// -----

// expected-error@+1 {{expected function to contain only a graph_op}}
func.func @still_functional() {
  return
}

// -----

func.func @no_island() {
  // expected-error@+1 {{to contain only a single island_op}}
  tf_executor.graph {}
  return
}
