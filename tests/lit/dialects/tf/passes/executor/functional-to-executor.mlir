// RUN: tfx-opt %s -tf-functional-to-executor-conversion -tf-functional-to-executor-conversion 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ADVICE < %t

// A second run changes nothing.
// CHECK-LABEL: func @with_results
// CHECK-NEXT: %0:2 = tf_executor.graph {
// CHECK-NEXT:   %outputs:2, %control = tf_executor.island {
// CHECK-NEXT:     %1 = "tf.Abs"(%arg0)
// CHECK-NEXT:     tf_executor.yield %1, %arg0
// CHECK-NEXT:   }
// CHECK-NEXT:   tf_executor.fetch %outputs#0, %outputs#1 : tensor<i32>, tensor<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0#0, %0#1
func.func @with_results(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %abs = "tf.Abs"(%x) : (tensor<i32>) -> tensor<i32>
  return %abs, %x : tensor<i32>, tensor<i32>
}

// With no data to fetch, the control token keeps the island alive.
// CHECK-LABEL: func @only_effects
// CHECK: tf_executor.fetch %control : !tf_executor.control
func.func @only_effects() {
  "tf.Beep"() : () -> ()
  return
}

// CHECK-LABEL: func @two_blocks
// CHECK-NEXT: cf.br
// ADVICE: warning: @two_blocks stays functional
func.func @two_blocks() {
  cf.br ^end
^end:
  return
}
