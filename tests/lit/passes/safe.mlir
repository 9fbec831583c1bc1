// RUN: tfx-opt %s --split-input-file -inline 2> %t.log | FileCheck %s --check-prefix=FAST
// RUN: FileCheck %s --check-prefix=WARNING < %t.log
// RUN: tfx-opt %s --split-input-file -inline --verify-diagnostics | FileCheck %s --check-prefix=FAST
// RUN: tfx-opt %s --split-input-file -inline --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s --split-input-file -inline --safe -j 2 | FileCheck %s

// WARNING: warning: this negated tf.Less becomes a tf.GreaterEqual, wrong for a NaN
// FAST: "tf.GreaterEqual"
// CHECK: "tf.Less"
// CHECK: "tf.LogicalNot"
func.func @not_less(%x: tensor<f32>, %y: tensor<f32>) -> tensor<i1> {
  %less = "tf.Less"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  %not = "tf.LogicalNot"(%less) : (tensor<i1>) -> tensor<i1>
  return %not : tensor<i1>
}

// -----

// WARNING: warning: this call runs tf.AssignVariableOp but counts as pure, so it is erased
// FAST-LABEL: @unused_call
// FAST-NEXT: return
// CHECK-LABEL: @unused_call
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @unused_call(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.LegacyCall"(%v, %x) {f = @assign} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @assign(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// -----

// This is no hazard: a kernel takes a denormal divisor for zero, so the test for zero always stays.
// FAST: "tf.DivNoNan"
// CHECK: "tf.DivNoNan"
func.func @denormal_divisor(%x: tensor<f32>) -> tensor<f32> {
  %tiny = "tf.Const"() {value = dense<1.0e-40> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.DivNoNan"(%x, %tiny) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
