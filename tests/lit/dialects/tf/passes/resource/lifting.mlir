// RUN: tfx-opt %s -tf-resource-op-lifting 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ADVICE < %t

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @two_handles_to_one_variable
// CHECK: [[NEW:%[0-9]+]]:2 = "tf_device.cluster"
// CHECK-NEXT: tf_device.return %arg0, %arg0
// CHECK: "tf.AssignVariableOp"(%0, [[NEW]]#1)
func.func @two_handles_to_one_variable(%x: !f) -> !f {
  %v = "tf.VarHandleOp"() {shared_name = "twice"} : () -> !var
  %again = "tf.VarHandleOp"() {shared_name = "twice"} : () -> !var
  %y = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    %now = "tf.ReadVariableOp"(%again) : (!var) -> !f
    tf_device.return %now : !f
  }) : () -> !f
  return %y : !f
}

// CHECK-LABEL: func @no_forwarding_across_another_use
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf_device.launch"
// CHECK: [[NOW:%[0-9]+]] = "tf.ReadVariableOp"
// CHECK-NEXT: tf_device.return [[NOW]]
func.func @no_forwarding_across_another_use(%v: !var, %x: !f) -> !f {
  %y = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    "tf_device.launch"() ({
      "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
      tf_device.return
    }) {device = "/CPU:0"} : () -> ()
    %now = "tf.ReadVariableOp"(%v) : (!var) -> !f
    tf_device.return %now : !f
  }) : () -> !f
  return %y : !f
}

// CHECK-LABEL: func @reopened_in_a_callee
// CHECK: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// ADVICE: warning: no variable is lifted from this cluster, because it has several handles to the resource 'shared'
func.func @reopened_in_a_callee(%x: !f) -> !f {
  %v = "tf.VarHandleOp"() {shared_name = "shared"} : () -> !var
  %y = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    %now = func.call @peek() : () -> !f
    tf_device.return %now : !f
  }) : () -> !f
  return %y : !f
}
func.func private @peek() -> !f {
  %v = "tf.VarHandleOp"() {shared_name = "shared"} : () -> !var
  %now = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %now : !f
}

// CHECK-LABEL: func @branch_that_is_used_twice
// CHECK: [[OLD:%[0-9]+]] = "tf.ReadVariableOp"(%arg0)
// CHECK: "tf.If"(%arg1, [[OLD]], %arg1) <{else_branch = @keep, is_stateless = false, then_branch = @set_lifted}>
// CHECK: func.call @set(%arg0, %arg1)
// CHECK: func private @set(%arg0: tensor<!tf_type.resource
// CHECK: func private @set_lifted(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return %arg1
func.func @branch_that_is_used_twice(%v: !var, %x: !f) {
  "tf_device.cluster"() ({
    "tf.If"(%x, %v, %x) {then_branch = @set, else_branch = @keep, is_stateless = false} : (!f, !var, !f) -> ()
    tf_device.return
  }) : () -> ()
  "tf_device.launch"() ({
    func.call @set(%v, %x) : (!var, !f) -> ()
    tf_device.return
  }) {device = "/CPU:0"} : () -> ()
  return
}
func.func private @set(%v: !var, %x: !f) {
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}
func.func private @keep(%v: !var, %x: !f) {
  return
}
