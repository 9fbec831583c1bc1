// RUN: tfx-opt %s -tf-localize-var-handles --check-strict | FileCheck %s

!f = tensor<f32>
!variable = tensor<!tf_type.resource<!f>>

func.func @main(%x: !f, %unknown: !variable) -> (!f, !f, !f) {
  %a = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !variable
  %a_again = "tf.VarHandleOp"() {container = "", shared_name = "a"} : () -> !variable
  %b = "tf.VarHandleOp"() {container = "", shared_name = "b"} : () -> !variable
  call @always_a(%a, %x) : (!variable, !f) -> ()
  call @always_a(%a_again, %x) : (!variable, !f) -> ()
  %0 = call @either(%a, %a) : (!variable, !variable) -> !f
  %1 = call @either(%b, %unknown) : (!variable, !variable) -> !f
  return %0, %1, %x : !f, !f, !f
}

// CHECK-LABEL: func private @always_a
// CHECK-NEXT: %[[A:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "a"}>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[A]], %arg1)
func.func private @always_a(%handle: !variable, %x: !f) {
  "tf.AssignVariableOp"(%handle, %x) : (!variable, !f) -> ()
  return
}

// CHECK-LABEL: func private @either
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
func.func private @either(%first: !variable, %second: !variable) -> !f {
  %0 = "tf.ReadVariableOp"(%first) : (!variable) -> !f
  %1 = "tf.ReadVariableOp"(%second) : (!variable) -> !f
  %2 = "tf.Sub"(%0, %1) : (!f, !f) -> !f
  return %2 : !f
}
