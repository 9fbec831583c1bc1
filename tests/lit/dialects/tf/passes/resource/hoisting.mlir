// RUN: tfx-opt %s -tf-hoist-broadcast-read -tf-hoist-replicate-invariant-resource-writes | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @shared_variables
// CHECK-NEXT: [[OLD:%[0-9]+]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: [[EACH:%[0-9]+]]:4 = tf_device.replicate
// CHECK-NEXT: [[SIN:%[0-9]+]] = "tf.Sin"([[OLD]])
// CHECK-NEXT: tf_device.return [[OLD]], [[SIN]]
// CHECK: "tf.AssignVariableOp"(%arg0, [[EACH]]#2)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, [[EACH]]#0)
func.func @shared_variables(%v: !var {tf.device = "/device:CPU:0"}, %w: !var) {
  tf_device.replicate {n = 2 : i32} {
    %old = "tf.ReadVariableOp"(%v) : (!var) -> !f
    %new = "tf.Sin"(%old) : (!f) -> !f
    "tf.AssignVariableOp"(%v, %new) : (!var, !f) -> ()
    "tf.AssignVariableOp"(%w, %old) : (!var, !f) -> ()
    tf_device.return
  }
  return
}

// CHECK-LABEL: func @read_later_in_a_region
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @read_later_in_a_region(%v: !var, %x: !f) {
  %each:2 = tf_device.replicate {n = 2 : i32} {
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    %y = "tf_device.launch"() ({
      %now = "tf.ReadVariableOp"(%v) : (!var) -> !f
      tf_device.return %now : !f
    }) {device = "/CPU:0"} : () -> !f
    tf_device.return %y : !f
  }
  return
}
