// RUN: tfx-opt %s -tfrt-deduplicate-functions-invoked-by-batch-function --check-semantics | FileCheck %s
// RUN: sed 's/"another"/"queue"/' %s | not tfx-opt -tfrt-deduplicate-functions-invoked-by-batch-function 2>&1 | FileCheck %s --check-prefix=DIFFER

// CHECK: f = @layer
// CHECK-NEXT: f = @layer
// CHECK-NEXT: f = @swapped
// CHECK-NOT: @copy
// DIFFER: error: func_ops for BatchFunctionOp with the same shared name are different
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.BatchFunction"(%x) {f = @layer, shared_name = "queue", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 100, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.BatchFunction"(%0) {f = @copy, shared_name = "queue", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 100, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.BatchFunction"(%1) {f = @swapped, shared_name = "another", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 100, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
func.func private @layer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @copy(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @swapped(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%x, %0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
