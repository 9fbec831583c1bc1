// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!i = tensor<i32>
!f = tensor<f32>
!b = tensor<i1>

// Of the variables that a condition forwards, the one that never changes goes. The one that nothing reads stays.
// CHECK-LABEL: @forwarded(
// CHECK-SAME: %[[COUNT:[^:]*]]: tensor<i32>, %[[FIXED:[^:]*]]: tensor<f32>, %[[UNREAD:[^:]*]]: tensor<f32>)
// CHECK-NEXT: %[[LOOP:.*]]:2 = "tf.WhileRegion"(%[[COUNT]], %[[UNREAD]])
// CHECK: return %[[LOOP]]#0, %[[FIXED]]
func.func @forwarded(%count: !i, %fixed: !f, %unread: !f) -> (!i, !f) {
  %loop:3 = "tf.WhileRegion"(%count, %fixed, %unread) ({
  ^bb0(%n: !i, %x: !f, %y: !f):
    %more = "tf.Test"(%n) : (!i) -> !b
    "tf.Yield"(%more, %n, %x, %y) : (!b, !i, !f, !f) -> ()
  }, {
  ^bb0(%n: !i, %x: !f, %y: !f):
    %next:2 = "tf.Step"(%n, %x) : (!i, !f) -> (!i, !f)
    "tf.Yield"(%next#0, %x, %next#1) : (!i, !f, !f) -> ()
  }) {is_stateless = false} : (!i, !f, !f) -> (!i, !f, !f)
  return %loop#0, %loop#1 : !i, !f
}
