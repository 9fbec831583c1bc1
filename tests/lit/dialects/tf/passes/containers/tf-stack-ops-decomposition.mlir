// RUN: tfx-opt %s -tf-stack-ops-decomposition --safe --check-strict | FileCheck %s
// RUN: tfx-opt %s -tf-functional-control-flow-to-regions -inline -tf-stack-ops-decomposition --check-strict | FileCheck %s --check-prefix=REGIONS

!i = tensor<i32>
!stack = tensor<!tf_type.resource>

// The only pushes are in the loop, which learns of the size's variable.
// CHECK-LABEL: func @main
// CHECK: %[[BUFFER:.*]] = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<4xi32>>>
// CHECK: %[[SIZE:.*]] = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<1xi32>>>
// CHECK: "tf.While"(%{{.*}}, %[[BUFFER]], %[[SIZE]])
// CHECK: "tf.ReadVariableOp"(%[[BUFFER]])
// CHECK-NOT: tf.Stack
// REGIONS: "tf.WhileRegion"
// REGIONS: "tf.XlaDynamicUpdateSlice"
// REGIONS-NOT: tf.Stack
func.func @main() -> (!i, !i) {
  %four = "tf.Const"() {value = dense<4> : !i} : () -> !i
  %stack = "tf.StackV2"(%four) {elem_type = i32} : (!i) -> !stack
  %end:2 = "tf.While"(%four, %stack) {cond = @more, body = @push, is_stateless = false} : (!i, !stack) -> (!i, !stack)
  %one = "tf.StackPopV2"(%end#1) : (!stack) -> !i
  %two = "tf.StackPopV2"(%stack) : (!stack) -> !i
  "tf.StackCloseV2"(%stack) : (!stack) -> ()
  return %one, %two : !i, !i
}
func.func private @more(%i: !i, %stack: !stack) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %more = "tf.Greater"(%i, %zero) : (!i, !i) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @push(%i: !i, %stack: !stack) -> (!i, !stack) {
  %same = "tf.StackPushV2"(%stack, %i) : (!stack, !i) -> !i
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %next = "tf.Sub"(%same, %one) : (!i, !i) -> !i
  return %next, %stack : !i, !stack
}
