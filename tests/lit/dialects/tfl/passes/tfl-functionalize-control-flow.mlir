// RUN: tfx-opt %s -tfl-functionalize-control-flow --check-semantics | FileCheck %s
// RUN: not tfx-opt %s -tfl-functionalize-control-flow=upgrade-legacy=false 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: sed 's/fetch %%merged/fetch %%negated/' %s | not tfx-opt -tfl-functionalize-control-flow 2>&1 | FileCheck %s --check-prefix=DEAD

// CHECK-NOT: tf_executor.Switch
// CHECK: "tf.If"

// OFF: error: The graph has Control Flow V1 ops.
// OFF: hint: leave out -tf-upgrade-legacy=false

// DEAD: error: The graph has Control Flow V1 ops.
// DEAD: note: {{.*}}dead
func.func @main(%x: tensor<f32>, %flip: tensor<i1>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %same, %other, %switched = tf_executor.Switch %x, %flip : tensor<f32>
    %negated, %done = tf_executor.island wraps "tf.Neg"(%other) : (tensor<f32>) -> tensor<f32>
    %merged, %index, %joined = tf_executor.Merge %same, %negated : tensor<f32>
    tf_executor.fetch %merged : tensor<f32>
  }
  return %0 : tensor<f32>
}
