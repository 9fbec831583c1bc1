// RUN: tfx-opt %s -tf-executor-break-up-islands | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @orders_each_variable
// CHECK: [[OLD:%[a-z_0-9]+]], [[READ:%[a-z_0-9]+]] = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: [[FIRST:%[a-z_0-9]+]] = tf_executor.island([[READ]]) wraps "tf.AssignVariableOp"(%arg0
// CHECK-NEXT: [[SECOND:%[a-z_0-9]+]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1
// CHECK-NEXT: [[ALL:%[a-z_0-9]+]] = tf_executor.island([[FIRST]], [[SECOND]]) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch [[OLD]], [[ALL]] :
func.func @orders_each_variable(%v: !var, %w: !var, %x: !f) -> !f {
  %y = tf_executor.graph {
    %all:2 = tf_executor.island {
      %old = "tf.ReadVariableOp"(%v) : (!var) -> !f
      "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
      "tf.AssignVariableOp"(%w, %x) : (!var, !f) -> ()
      tf_executor.yield %old : !f
    }
    tf_executor.fetch %all#0 : !f
  }
  return %y : !f
}

// CHECK-LABEL: func @write_stays_after_the_read_that_its_island_uses
// CHECK: , [[READ:%[a-z_0-9]+]] = tf_executor.island wraps "tf.ReadVariableOp"
// CHECK: tf_executor.island([[READ]]) wraps "tf.AssignVariableOp"
func.func @write_stays_after_the_read_that_its_island_uses(%v: !var, %x: !f) -> !f {
  %y = tf_executor.graph {
    %old:2 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!var) -> !f
    %rest:2 = tf_executor.island {
      %sin = "tf.Sin"(%old#0) : (!f) -> !f
      "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
      tf_executor.yield %sin : !f
    }
    tf_executor.fetch %rest#0 : !f
  }
  return %y : !f
}

// CHECK-LABEL: func @constant_stays_in_its_frame
// CHECK: [[INSIDE:%[a-z_0-9]+]], %{{.*}} = tf_executor.Enter
// CHECK-NEXT: , [[ENTERED:%[a-z_0-9]+]] = tf_executor.island wraps "tf.Identity"([[INSIDE]])
// CHECK-NEXT: tf_executor.island([[ENTERED]]) wraps "tf.Const"
func.func @constant_stays_in_its_frame(%x: !f) -> !f {
  %y = tf_executor.graph {
    %inside:2 = tf_executor.Enter %x frame "loop" : !f
    %sum:2 = tf_executor.island {
      %one = "tf.Const"() {value = dense<1.0> : !f} : () -> !f
      %more = "tf.AddV2"(%inside#0, %one) : (!f, !f) -> !f
      tf_executor.yield %more : !f
    }
    %outside:2 = tf_executor.Exit %sum#0 : !f
    tf_executor.fetch %outside#0 : !f
  }
  return %y : !f
}
