// RUN: tfx-opt %s -tf-executor-to-functional-conversion --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @in_order
// CHECK-NEXT: "tf.First"()
// CHECK-NEXT: %0 = "tf.Abs"(%arg0)
// CHECK-NEXT: %1 = "tf.Neg"(%0)
// CHECK-NEXT: return %1, %arg0
func.func @in_order(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %y:2 = tf_executor.graph {
    %first = tf_executor.island wraps "tf.First"() : () -> ()
    %both:3 = tf_executor.island(%first) {
      %abs = "tf.Abs"(%x) : (tensor<i32>) -> tensor<i32>
      tf_executor.yield %abs, %x : tensor<i32>, tensor<i32>
    }
    %neg:2 = tf_executor.island wraps "tf.Neg"(%both#0) : (tensor<i32>) -> tensor<i32>
    tf_executor.fetch %neg#0, %both#1, %first : tensor<i32>, tensor<i32>, !tf_executor.control
  }
  return %y#0, %y#1 : tensor<i32>, tensor<i32>
}

// -----

func.func @v1_loop(%x: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{'tf_executor.Enter' op is not supported for lifting out of tf_executor.graph}}
    %in:2 = tf_executor.Enter %x frame "loop" : tensor<i32>
  }
  return
}
