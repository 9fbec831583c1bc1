!var = tensor<!tf_type.resource<tensor<f32>>>

func.func private @more(%v: !var) -> tensor<i1> {
  %more = "tf.Poll"() : () -> tensor<i1>
  return %more : tensor<i1>
}

func.func private @step(%v: !var) -> !var {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %one) : (!var, tensor<f32>) -> ()
  return %v : !var
}

// The condition may do anything, so even a read of another variable waits for the loop.
// RUN: tfx-opt %s -tf-dialect-to-executor-v2 | FileCheck %s
// CHECK: %[[LOOP:control[_0-9]*]] = tf_executor.island wraps "tf.While"
// CHECK-NEXT: tf_executor.island(%[[LOOP]]) wraps "tf.ReadVariableOp"
func.func @main(%v: !var, %other: !var) -> tensor<f32> {
  %0 = "tf.While"(%v) {body = @step, cond = @more, is_stateless = false} : (!var) -> !var
  %y = "tf.ReadVariableOp"(%other) : (!var) -> tensor<f32>
  return %y : tensor<f32>
}

// RUN: tfx-opt %s -tf-dialect-to-executor-v2 -tf-executor-convert-control-to-data-outputs 2>&1 | FileCheck %s --check-prefix=HAZARD
// HAZARD: warning: the iterations of this loop may now overtake the unknown effects of a condition
// HAZARD: @step(%arg0: {{.*}}, %arg1: tensor<i32>)

// RUN: tfx-opt %s --safe -tf-dialect-to-executor-v2 -tf-executor-convert-control-to-data-outputs 2>&1 | FileCheck %s --check-prefix=SAFE
// SAFE-NOT: warning
// SAFE: @step(%arg0: tensor<!tf_type.resource<tensor<f32>>>) ->
