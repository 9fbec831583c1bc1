// RUN: tfx-opt %s -tf-hoist-broadcast-read -tf-hoist-replicate-invariant-resource-writes --check-semantics -o %t 2>&1 | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// Each addition is one step, so none can be lost.
// CHECK-NOT: @adds
func.func @adds(%v: !var, %x: !f) {
  tf_device.replicate {n = 2 : i32} {
    "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
    tf_device.return
  }
  return
}

// Both replicas may read before either assigns, though either order of the whole replicas gives the same.
// CHECK: warning: @reads_then_assigns is not checked: the input already has a race
// CHECK: note: nothing orders the runs of this op
// CHECK-NOT: error
func.func @reads_then_assigns(%v: !var {tf.device = "/device:CPU:0"}) {
  tf_device.replicate {n = 2 : i32} {
    %old = "tf.ReadVariableOp"(%v) : (!var) -> !f
    %new = "tf.Sin"(%old) : (!f) -> !f
    "tf.AssignVariableOp"(%v, %new) : (!var, !f) -> ()
    tf_device.return
  }
  return
}
