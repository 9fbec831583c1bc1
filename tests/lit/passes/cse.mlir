// RUN: tfx-opt %s -cse | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func @operand_order
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"
// CHECK-NEXT: %[[XY:.*]] = "tf.Sub"(%arg0, %arg1)
// CHECK-NEXT: %[[YX:.*]] = "tf.Sub"(%arg1, %arg0)
// CHECK-NEXT: return %[[SUM]], %[[SUM]], %[[XY]], %[[YX]]
func.func @operand_order(%x: !f, %y: !f) -> (!f, !f, !f, !f) {
  %a = "tf.AddV2"(%x, %y) : (!f, !f) -> !f
  %b = "tf.AddV2"(%y, %x) : (!f, !f) -> !f
  %c = "tf.Sub"(%x, %y) : (!f, !f) -> !f
  %d = "tf.Sub"(%y, %x) : (!f, !f) -> !f
  %dead = "tf.Exp"(%x) : (!f) -> !f
  return %a, %b, %c, %d : !f, !f, !f, !f
}

// CHECK-LABEL: func @write_between_reads
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[OLD]], %[[OLD]], %[[NEW]]
func.func @write_between_reads(%v: !var, %alias: !var, %x: !f) -> (!f, !f, !f) {
  %a = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %b = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf.AssignVariableOp"(%alias, %x) : (!var, !f) -> ()
  %c = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %a, %b, %c : !f, !f, !f
}

// CHECK-LABEL: func @only_dominators
// CHECK-NEXT: %[[EXP:.*]] = "tf.Exp"
// CHECK: ^bb1:
// CHECK-NEXT: %[[LEFT:.*]] = "tf.Cos"
// CHECK-NEXT: return %[[EXP]], %[[LEFT]]
// CHECK: ^bb2:
// CHECK-NEXT: %[[RIGHT:.*]] = "tf.Cos"
// CHECK-NEXT: return %[[EXP]], %[[RIGHT]]
func.func @only_dominators(%flag: i1, %x: !f) -> (!f, !f) {
  %top = "tf.Exp"(%x) : (!f) -> !f
  cf.cond_br %flag, ^left, ^right
^left:
  %again = "tf.Exp"(%x) : (!f) -> !f
  %l = "tf.Cos"(%x) : (!f) -> !f
  return %again, %l : !f, !f
^right:
  %r = "tf.Cos"(%x) : (!f) -> !f
  return %top, %r : !f, !f
}

// CHECK-LABEL: func @alike_but_distinct
// CHECK-NEXT: %[[A:.*]] = "tf.Placeholder"
// CHECK-NEXT: %[[B:.*]] = "tf.Placeholder"
// CHECK-NEXT: %[[C:.*]] = "tf.Const"
// CHECK-NEXT: %[[D:.*]] = "tf.Const"
// CHECK-NEXT: return %[[A]], %[[B]], %[[C]], %[[D]]
func.func @alike_but_distinct() -> (!f, !f, !f, !f) {
  %a = "tf.Placeholder"() : () -> !f
  %b = "tf.Placeholder"() : () -> !f
  %c = "tf.Const"() {value = dense_resource<__elided__> : !f} : () -> !f
  %d = "tf.Const"() {value = dense_resource<__elided__> : !f} : () -> !f
  return %a, %b, %c, %d : !f, !f, !f, !f
}
