// RUN: tfx-opt %s -tf-functional-control-flow-to-cfg | FileCheck %s

!f = tensor<f32>
!any = tensor<*xf32>

// CHECK-LABEL: func @branch_then_loop
// CHECK: cf.cond_br %{{.*}}, ^bb1, ^bb2
// CHECK: call @grow
// CHECK: cf.br ^bb3
// CHECK: call @shrink
// CHECK: ^bb3(%[[PICKED:.*]]: tensor<f32>):
// CHECK-NEXT: %[[START:.*]] = "tf.Cast"(%[[PICKED]])
// CHECK-NEXT: cf.br ^bb4(%[[START]] :
// CHECK: call @small
// CHECK: cf.cond_br %{{.*}}, ^bb5({{.*}}), ^bb6(
// CHECK: %[[NEXT:.*]] = call @grow
// CHECK-NEXT: cf.br ^bb4(%[[NEXT]] :
// CHECK-NEXT: ^bb6(%[[LAST:.*]]: tensor<*xf32>):
// CHECK-NEXT: %[[OUT:.*]] = "tf.Cast"(%[[LAST]])
// CHECK-NEXT: return %[[OUT]]
func.func @branch_then_loop(%flag: tensor<i1>, %x: !f) -> !f {
  %y = "tf.If"(%flag, %x) {then_branch = @grow, else_branch = @shrink, is_stateless = true} : (tensor<i1>, !f) -> !f
  %z = "tf.While"(%y) {cond = @small, body = @grow, is_stateless = true} : (!f) -> !f
  return %z : !f
}
func.func private @grow(!any) -> !any
func.func private @shrink(!f) -> !f
func.func private @small(!any) -> tensor<i1>
