// RUN: tfx-opt %s -tf-hoist-loop-invariant | FileCheck %s --check-prefixes=CHECK,READS
// RUN: tfx-opt %s -loop-invariant-code-motion | FileCheck %s --check-prefixes=CHECK,PURE

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func @one_of_two_variables_changes
// CHECK: "tf.Exp"
// READS-NEXT: "tf.ReadVariableOp"(%0)
// CHECK-NEXT: "tf.WhileRegion"
// PURE: "tf.ReadVariableOp"(%0)
// CHECK: "tf.ReadVariableOp"(%1)
// CHECK-NEXT: "tf.Cos"
func.func @one_of_two_variables_changes(%x: !f, %go: tensor<i1>) {
  %fixed = "tf.VarHandleOp"() {container = "", shared_name = "fixed"} : () -> !var
  %moving = "tf.VarHandleOp"() {container = "", shared_name = "moving"} : () -> !var
  %alias = "tf.Identity"(%moving) : (!var) -> !var
  %y = "tf.WhileRegion"(%x) ({
  ^cond(%a: !f):
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^body(%a: !f):
    %invariant = "tf.Exp"(%x) : (!f) -> !f
    %same = "tf.ReadVariableOp"(%fixed) : (!var) -> !f
    %differs = "tf.ReadVariableOp"(%moving) : (!var) -> !f
    %next = "tf.Cos"(%a) : (!f) -> !f
    "tf.AssignVariableOp"(%moving, %next) : (!var, !f) -> ()
    "tf.Yield"(%next) : (!f) -> ()
  }) {is_stateless = false} : (!f) -> !f
  return
}

// The callee could open the same variable by name.
// CHECK-LABEL: func @stateful_call
// CHECK: "tf.WhileRegion"
// CHECK: "tf.ReadVariableOp"
func.func @stateful_call(%go: tensor<i1>) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  "tf.WhileRegion"() ({
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
    %value = "tf.ReadVariableOp"(%v) : (!var) -> !f
    func.call @unknown(%value) : (!f) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
func.func private @unknown(!f)
