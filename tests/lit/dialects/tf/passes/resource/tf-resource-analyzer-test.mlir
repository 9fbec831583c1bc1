// RUN: tfx-opt %s -verify-diagnostics -tf-resource-analyzer-test

!f = tensor<f32>
!variable = tensor<!tf_type.resource<!f>>

func.func @serve() -> !f {
  // expected-remark @+1 {{container: "", shared_name: "rate", is_potentially_written: false}}
  %rate = "tf.VarHandleOp"() {container = "", shared_name = "rate"} : () -> !variable
  // expected-remark @+1 {{shared_name: "total", is_potentially_written: true}}
  %total = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> !variable
  %0 = "tf.ReadVariableOp"(%rate) : (!variable) -> !f
  %1 = "tf.ReadVariableOp"(%total) : (!variable) -> !f
  return %1 : !f
}
func.func @train(%x: !f) {
  // expected-remark @+1 {{shared_name: "total", is_potentially_written: true}}
  %total = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> !variable
  call @add(%total, %x) : (!variable, !f) -> ()
  return
}
func.func private @add(%handle: !variable, %x: !f) {
  "tf.AssignAddVariableOp"(%handle, %x) : (!variable, !f) -> ()
  return
}
