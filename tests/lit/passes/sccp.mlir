// RUN: tfx-opt %s -sccp | FileCheck %s

!n = tensor<i32>

// CHECK-LABEL: func @branch_never_taken
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: return %[[ONE]]
func.func @branch_never_taken(%other: i32) -> i32 {
  %yes = arith.constant true
  %one = arith.constant 1 : i32
  cf.cond_br %yes, ^end(%one : i32), ^end(%other : i32)
^end(%value: i32):
  return %value : i32
}

// CHECK-LABEL: func @callers
// CHECK-DAG: %[[MINUS:.*]] = "tf.Const"() <{value = dense<-3>
// CHECK: %[[A:.*]] = call @called_with_two_values
// CHECK: return %[[MINUS]], %[[A]]
func.func @callers(%flag: tensor<i1>) -> (!n, !n) {
  %three = "tf.Const"() {value = dense<3> : !n} : () -> !n
  %four = "tf.Const"() {value = dense<4> : !n} : () -> !n
  %minus = func.call @called_with_one_value(%three) : (!n) -> !n
  %a = func.call @called_with_two_values(%three) : (!n) -> !n
  %b = func.call @called_with_two_values(%four) : (!n) -> !n
  %c = func.call @also_a_branch(%three) : (!n) -> !n
  %d = "tf.If"(%flag, %b) {then_branch = @also_a_branch, else_branch = @also_a_branch, is_stateless = true} : (tensor<i1>, !n) -> !n
  return %minus, %a : !n, !n
}

// CHECK-LABEL: func private @called_with_one_value
// CHECK-NOT: "tf.Neg"
func.func private @called_with_one_value(%x: !n) -> !n {
  %y = "tf.Neg"(%x) : (!n) -> !n
  return %y : !n
}

// CHECK-LABEL: func private @called_with_two_values
// CHECK-NEXT: "tf.Neg"(%arg0)
func.func private @called_with_two_values(%x: !n) -> !n {
  %y = "tf.Neg"(%x) : (!n) -> !n
  return %y : !n
}

// CHECK-LABEL: func private @also_a_branch
// CHECK-NEXT: "tf.Neg"(%arg0)
func.func private @also_a_branch(%x: !n) -> !n {
  %y = "tf.Neg"(%x) : (!n) -> !n
  return %y : !n
}

// CHECK-LABEL: func @elided
// CHECK-NEXT: %[[A:.*]] = "tf.Const"
// CHECK-NEXT: %[[B:.*]] = "tf.Const"
// CHECK-NEXT: "tf.Sub"(%[[A]], %[[B]])
func.func @elided() -> !n {
  %a = "tf.Const"() {value = dense_resource<__elided__> : !n} : () -> !n
  %b = "tf.Const"() {value = dense_resource<__elided__> : !n} : () -> !n
  %c = "tf.Sub"(%a, %b) : (!n, !n) -> !n
  return %c : !n
}
