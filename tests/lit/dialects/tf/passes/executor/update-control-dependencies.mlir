// RUN: tfx-opt %s -tf-executor-update-control-dependencies 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ADVICE < %t

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @replicas_wait_for_every_earlier_read
// CHECK: , [[ONE:%[a-z_0-9]+]] = tf_executor.island wraps "tf.ReadVariableOp"
// CHECK-NEXT: , [[TWO:%[a-z_0-9]+]] = tf_executor.island wraps "tf.ReadVariableOp"
// CHECK-NEXT: [[LEFT:%[a-z_0-9]+]] = tf_executor.island([[ONE]], [[TWO]]) wraps
// CHECK-NEXT: [[RIGHT:%[a-z_0-9]+]] = tf_executor.island([[ONE]], [[TWO]]) wraps
// CHECK-NEXT: tf_executor.fetch [[LEFT]], [[RIGHT]] :
func.func @replicas_wait_for_every_earlier_read(%v: !var, %x: !f) {
  tf_executor.graph {
    %one:2 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!var) -> !f
    %two:2 = tf_executor.island(%one#1) wraps "tf.ReadVariableOp"(%v) : (!var) -> !f
    %left = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) {_parallel_execution_ids = "r0:0"} : (!var, !f) -> ()
    %right = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) {_parallel_execution_ids = "r0:1"} : (!var, !f) -> ()
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: func @a_send_does_not_hide_an_unknown_op
// CHECK: [[LOG:%[a-z_0-9]+]] = tf_executor.island wraps "tf.Log2Disk"
// CHECK-NEXT: [[SEND:%[a-z_0-9]+]] = tf_executor.island wraps "tf.XlaSendToHost"
// CHECK-NEXT: tf_executor.fetch [[LOG]], [[SEND]] :
func.func @a_send_does_not_hide_an_unknown_op(%x: !f) {
  tf_executor.graph {
    %log = tf_executor.island wraps "tf.Log2Disk"(%x) : (!f) -> ()
    %send = tf_executor.island wraps "tf.XlaSendToHost"(%x) {key = "out"} : (!f) -> ()
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: func @v1_branch
// CHECK: , [[PIVOT:%[a-z_0-9]+]] = tf_executor.island wraps "tf.Identity"
// CHECK-NEXT: tf_executor.island([[PIVOT]]) wraps "tf.AssignVariableOp"
// ADVICE: warning: the graph keeps its control edges, because with a tf_executor.Switch they also decide what runs
func.func @v1_branch(%v: !var, %x: !f, %p: tensor<i1>) {
  tf_executor.graph {
    %sides:3 = tf_executor.Switch %x, %p : !f
    %pivot:2 = tf_executor.island wraps "tf.Identity"(%sides#1) : (!f) -> !f
    %write = tf_executor.island(%pivot#1) wraps "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    tf_executor.fetch %write : !tf_executor.control
  }
  return
}
