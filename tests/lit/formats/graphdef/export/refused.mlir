// RUN: not tfx-translate -mlir-to-graphdef -split-input-file %s 2>&1 | FileCheck %s

// CHECK: refused.mlir:6:{{.*}} error: 'tf.Const' op cannot be exported: attribute 'value': its constant was elided
func.func @main() {
  tf_executor.graph {
    %w, %done = tf_executor.island wraps "tf.Const"() {value = dense_resource<__elided__> : tensor<99xf32>} : () -> tensor<99xf32>
    tf_executor.fetch
  }
  return
}

// -----

// CHECK: error: 'arith.constant' op cannot be exported: 'arith.constant' is not a TensorFlow op
// CHECK-NOT: hint:
func.func @main() {
  tf_executor.graph {
    %one, %done = tf_executor.island wraps "arith.constant"() {value = 1 : i32} : () -> i32
    tf_executor.fetch
  }
  return
}

// -----

// CHECK: error: {{.*}} first op in function is not a tf_executor.graph
// CHECK: hint: the pipeline tf-dialect-to-executor-v2 produces this form
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

// CHECK: error: 'func.func' op has 1 inputs, but 'tf.entry_function' names 2
func.func @main(%x: tensor<f32>) attributes {tf.entry_function = {inputs = "a,b"}} {
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}
