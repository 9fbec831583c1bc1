// RUN: tfx-opt %s -tf-dialect-to-executor-v1 -tf-executor-convert-control-to-data-outputs | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @main
// CHECK: [[ONE:%[a-z_0-9]+]], %{{.*}} = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}>
// CHECK-NEXT: "tf.While"(%arg0, %arg1, %arg2, [[ONE]], [[ONE]])
func.func @main(%v: !var, %w: !var, %x: !f) {
  %out:3 = "tf.While"(%v, %w, %x) {cond = @more, body = @step, is_stateless = false} : (!var, !var, !f) -> (!var, !var, !f)
  return
}

// The read is tied to the fetch only by data, yet the next iteration's write must wait for it.
// CHECK-LABEL: func private @step
// CHECK: , [[V:%[a-z_0-9]+]] = tf_executor.island wraps "tf.Identity"(%arg3)
// CHECK-NEXT: , [[W:%[a-z_0-9]+]] = tf_executor.island wraps "tf.Identity"(%arg4)
// CHECK-NEXT: tf_executor.island([[V]]) wraps "tf.AssignAddVariableOp"(%arg0
// CHECK-NEXT: , [[READ:%[a-z_0-9]+]] = tf_executor.island({{.*}}, [[V]]) wraps "tf.ReadVariableOp"
// CHECK-NEXT: [[COPY:%[a-z_0-9]+]] = tf_executor.island([[W]]) wraps "tf.AssignVariableOp"(%arg1
// CHECK-NEXT: tf_executor.island([[READ]]) wraps "tf.Identity"(%arg3)
// CHECK-NEXT: tf_executor.island([[COPY]]) wraps "tf.Identity"(%arg4)
// CHECK-NEXT: tf_executor.fetch {{.*}}, tensor<i32>, tensor<i32>{{$}}
func.func private @step(%v: !var, %w: !var, %x: !f) -> (!var, !var, !f) {
  "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
  %sum = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf.AssignVariableOp"(%w, %sum) : (!var, !f) -> ()
  return %v, %w, %x : !var, !var, !f
}

// CHECK-LABEL: func private @more
// CHECK-SAME: %arg3: tensor<i32>, %arg4: tensor<i32>)
func.func private @more(%v: !var, %w: !var, %x: !f) -> !f {
  return %x : !f
}
