// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-readonly-references-to-resources | FileCheck %s

!ref = tensor<2x!tf_type.f32ref>

// An optimizer's slots are colocated with the variable that they train, but are not that variable.
// CHECK-LABEL: func @slots
// CHECK-NEXT: "tf.VarHandleOp"() <{container = "", shared_name = "momentum"}>
// CHECK-NEXT: "tf.VarHandleOp"() <{container = "", shared_name = "weights/Adam"}>
// CHECK-NEXT: "tf.VarHandleOp"() <{container = "model", shared_name = "weights"}>
// CHECK-COUNT-3: "tf.ReadVariableOp"
func.func @slots() -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %a = "tf.VariableV2"() {_class = ["loc:@weights"], shape = #tf_type.shape<2>, shared_name = "momentum"} : () -> !ref
  %b = "tf.VariableV2"() {_class = ["loc:@weights"], shape = #tf_type.shape<2>} : () -> !ref loc("weights/Adam")
  %c = "tf.VariableV2"() {container = "model", shape = #tf_type.shape<2>} : () -> !ref
  %x = "tf.Identity"(%a) : (!ref) -> tensor<2xf32>
  %y = "tf.Identity"(%b) : (!ref) -> tensor<2xf32>
  %z = "tf.Identity"(%c) {_class = ["loc:@weights"]} : (!ref) -> tensor<2xf32>
  return %x, %y, %z : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// -----

!ref = tensor<2x!tf_type.f32ref>

func.func @assigned(%x: tensor<2xf32>) {
  // expected-error @+1 {{expects all users to be 'tf.Identity', but got user tf.Assign}}
  %v = "tf.VariableV2"() {shape = #tf_type.shape<2>, shared_name = "v"} : () -> !ref
  %same = "tf.Assign"(%v, %x) : (!ref, tensor<2xf32>) -> !ref
  return
}
