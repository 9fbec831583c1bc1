// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!f = tensor<f32>
!b = tensor<i1>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func private @keep(%v: !var, %x: !f) {
  return
}

func.func private @store(%v: !var, %x: !f) {
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}

// The write must survive, so the call is a stateful one.
// CHECK-LABEL: func @case_out_of_range
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0, %arg1) {{.*}}f = @store
func.func @case_out_of_range(%v: !var, %x: !f) {
  %index = "tf.Const"() {value = dense<-3> : tensor<i32>} : () -> tensor<i32>
  "tf.Case"(%index, %v, %x) {branches = [@keep, @store], is_stateless = false} : (tensor<i32>, !var, !f) -> ()
  return
}

// CHECK-LABEL: func @vector_is_true
// CHECK-NEXT: f = @store
func.func @vector_is_true(%v: !var, %x: !f) {
  %no = "tf.Const"() {value = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  "tf.If"(%no, %v, %x) {then_branch = @store, else_branch = @keep, is_stateless = false} : (tensor<1xi1>, !var, !f) -> ()
  return
}

// CHECK-LABEL: func @known_branch
// CHECK-NEXT: %[[COS:.*]] = "tf.Cos"(%arg0)
// CHECK-NEXT: %[[CAST:.*]] = "tf.Cast"(%[[COS]]) {{.*}} -> tensor<*xf32>
// CHECK-NEXT: return %[[CAST]]
func.func @known_branch(%x: !f) -> tensor<*xf32> {
  %no = "tf.Const"() {value = dense<false> : !b} : () -> !b
  %y = "tf.IfRegion"(%no) ({
    "tf.Yield"(%x) : (!f) -> ()
  }, {
    %cos = "tf.Cos"(%x) : (!f) -> !f
    "tf.Yield"(%cos) : (!f) -> ()
  }) {is_stateless = true} : (!b) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @loop_invariant_variable
// CHECK-NEXT: %[[LOOP:.*]] = "tf.WhileRegion"(%arg0)
// CHECK: "tf.Less"(%arg2, %arg1)
// CHECK-NEXT: "tf.Yield"(%{{.*}}, %arg2) :
// CHECK: return %[[LOOP]], %arg1
func.func @loop_invariant_variable(%start: !f, %limit: !f) -> (!f, !f) {
  %end:2 = "tf.WhileRegion"(%start, %limit) ({
  ^bb0(%x: !f, %bound: !f):
    %more = "tf.Less"(%x, %bound) : (!f, !f) -> !b
    "tf.Yield"(%more, %x, %bound) : (!b, !f, !f) -> ()
  }, {
  ^bb0(%x: !f, %bound: !f):
    %next = "tf.Exp"(%x) : (!f) -> !f
    %same = "tf.Identity"(%bound) : (!f) -> !f
    "tf.Yield"(%next, %same) : (!f, !f) -> ()
  }) {is_stateless = true} : (!f, !f) -> (!f, !f)
  return %end#0, %end#1 : !f, !f
}

// CHECK-LABEL: func @diamond
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[CHOSEN]]
func.func @diamond(%p: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %p, ^left, ^right
^left:
  cf.br ^join(%x : i32)
^right:
  cf.br ^join(%y : i32)
^join(%z: i32):
  return %z : i32
}

// CHECK-LABEL: func @endless
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb1
func.func @endless() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// CHECK-LABEL: func @scalars
// CHECK-NEXT: %[[THREE:.*]] = arith.constant 3 : i8
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %[[THREE]]
// CHECK-NEXT: return %[[SUM]]
func.func @scalars(%x: i8) -> i8 {
  %table = arith.constant dense<[4, -1]> : tensor<2xi8>
  %second = arith.constant 1 : index
  %four = arith.constant 4 : i8
  %last = tensor.extract %table[%second] : tensor<2xi8>
  %above = arith.cmpi ugt, %last, %four : i8
  cf.cond_br %above, ^add, ^keep
^add:
  %a = arith.addi %four, %x : i8
  %b = arith.addi %a, %last : i8
  return %b : i8
^keep:
  return %x : i8
}
