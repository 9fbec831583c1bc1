// RUN: tfx-opt %s -tf-order-by-dialect --check-semantics | FileCheck %s

// The read has its operand from the start, but must wait for the assignment.
// CHECK-LABEL: func @keeps_effects_in_order
// CHECK-NEXT: "tf.Sin"
// CHECK-NEXT: "tf.Cos"
// CHECK-NEXT: arith.constant
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @keeps_effects_in_order(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %sin = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %one = arith.constant dense<1.0> : tensor<f32>
  "tf.AssignVariableOp"(%v, %one) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %read = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %cos = "tf.Cos"(%sin) : (tensor<f32>) -> tensor<f32>
  return %read, %cos : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @waits_for_captures
// CHECK-NEXT: "tf.Sin"
// CHECK-NEXT: arith.constant
// CHECK-NEXT: "tf.IfRegion"
func.func @waits_for_captures(%c: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %sin = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %one = arith.constant dense<1.0> : tensor<f32>
  %y = "tf.IfRegion"(%c) ({
    "tf.Yield"(%one) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%sin) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// The answer comes only after the question has gone.
// CHECK-LABEL: func private @sends_before_it_receives
// CHECK: "tf._XlaSendFromHost"
// CHECK-NEXT: "tf._XlaRecvAtHost"
func.func private @sends_before_it_receives(%key: tensor<3x!tf_type.string>, %x: tensor<f32>) -> tensor<f32> {
  %sin = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %one = arith.constant dense<1.0> : tensor<f32>
  "tf._XlaSendFromHost"(%one, %key) {key = "question", device_ordinal = 0} : (tensor<f32>, tensor<3x!tf_type.string>) -> ()
  %y = "tf._XlaRecvAtHost"(%key) {key = "answer", device_ordinal = 0} : (tensor<3x!tf_type.string>) -> tensor<f32>
  return %y : tensor<f32>
}
