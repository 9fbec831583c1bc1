// RUN: tfx-opt %s -tf-trim-control-flow --check-semantics | FileCheck %s

!int = tensor<i32>
!float = tensor<f32>

// Of two counters, a sum, a fixed step and a value that only feeds itself, one counter and the sum are left.
// CHECK-LABEL: func @loop
// CHECK: %[[R:.*]]:2 = "tf.WhileRegion"(%{{.*}}, %arg0) <{is_stateless = true}> ({
// CHECK: ^bb0(%[[I:.*]]: tensor<i32>, %[[SUM:.*]]: tensor<f32>):
// CHECK: ^bb0(%[[I:.*]]: tensor<i32>, %[[SUM:.*]]: tensor<f32>):
// CHECK-NEXT: "tf.AddV2"(%[[I]],
// CHECK-NEXT: "tf.AddV2"(%[[SUM]], %arg1)
// CHECK-NEXT: "tf.Yield"
// CHECK-NEXT: }) : (
// CHECK-NEXT: return %[[R]]#0, %[[R]]#1, %arg1
func.func @loop(%x: !float, %step: !float) -> (!int, !float, !float) {
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %end = "tf.Const"() {value = dense<4> : !int} : () -> !int
  %r:5 = "tf.WhileRegion"(%one, %one, %x, %step, %x) ({
  ^bb0(%i: !int, %j: !int, %sum: !float, %fixed: !float, %idle: !float):
    %go = "tf.Less"(%j, %end) : (!int, !int) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !int, %j: !int, %sum: !float, %fixed: !float, %idle: !float):
    %i1 = "tf.AddV2"(%i, %one) : (!int, !int) -> !int
    %j1 = "tf.AddV2"(%j, %one) : (!int, !int) -> !int
    %sum1 = "tf.AddV2"(%sum, %fixed) : (!float, !float) -> !float
    %sine = "tf.Sin"(%idle) : (!float) -> !float
    %idle1 = "tf.Mul"(%sine, %sum) : (!float, !float) -> !float
    "tf.Yield"(%i1, %j1, %sum1, %fixed, %idle1) : (!int, !int, !float, !float, !float) -> ()
  }) {is_stateless = false, _read_only_resource_inputs = [3]} : (!int, !int, !float, !float, !float) -> (!int, !int, !float, !float, !float)
  return %r#1, %r#2, %r#3 : !int, !float, !float
}

// CHECK-LABEL: func @loop_with_an_effect
// CHECK: :2 = "tf.WhileRegion"({{.*}}) <{is_stateless = false}>
// CHECK: "tf.AssignVariableOp"
func.func @loop_with_an_effect(%x: !float, %v: tensor<!tf_type.resource<!float>>) {
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %end = "tf.Const"() {value = dense<4> : !int} : () -> !int
  %r:2 = "tf.WhileRegion"(%one, %x) ({
  ^bb0(%i: !int, %y: !float):
    %go = "tf.Less"(%i, %end) : (!int, !int) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !int, %y: !float):
    "tf.AssignVariableOp"(%v, %y) : (tensor<!tf_type.resource<!float>>, !float) -> ()
    %i1 = "tf.AddV2"(%i, %one) : (!int, !int) -> !int
    %y1 = "tf.Cos"(%y) : (!float) -> !float
    "tf.Yield"(%i1, %y1) : (!int, !float) -> ()
  }) {is_stateless = false} : (!int, !float) -> (!int, !float)
  return
}

// CHECK-LABEL: func @branches
// CHECK-NEXT: %[[Y:.*]] = "tf.IfRegion"
// CHECK-NEXT: "tf.Yield"(%arg2)
// CHECK: }) : (tensor<i1>) -> tensor<f32>
// CHECK-NEXT: return %[[Y]]
func.func @branches(%which: tensor<i1>, %x: !float, %y: !float) -> !float {
  %r:2 = "tf.IfRegion"(%which) ({
    "tf.Yield"(%x, %y) : (!float, !float) -> ()
  }, {
    "tf.Yield"(%y, %x) : (!float, !float) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> (!float, !float)
  %unused = "tf.IfRegion"(%which) ({
    "tf.Yield"(%x) : (!float) -> ()
  }, {
    "tf.Yield"(%r#0) : (!float) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> !float
  return %r#1 : !float
}
