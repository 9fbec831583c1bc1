// RUN: tfx-opt %s -tf-xla-call-module-serialization -tf-drop-write-backs --check-semantics | FileCheck %s

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func.func @through_a_module
// CHECK: %[[RESULTS:.*]]:2 = "tf.XlaCallModule"
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[RESULTS]]#1)
// CHECK-NEXT: return
func.func @through_a_module(%kept: !variable, %changed: !variable) {
  %a = "tf.ReadVariableOp"(%kept) : (!variable) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%changed) : (!variable) -> tensor<f32>
  %new:2 = "tf.XlaCallModule"(%b, %a) {Sout = [#tf_type.shape<>, #tf_type.shape<>], _entry_function = @entry, module = "", platforms = ["CPU", "TPU"], version = 9 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%kept, %new#0) : (!variable, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%changed, %new#1) : (!variable, tensor<f32>) -> ()
  return
}
func.func private @entry(%platform: tensor<i32>, %b: tensor<f32>, %a: tensor<f32>) -> (tensor<f32>, tensor<f32>) attributes {_from_xla_call_module} {
  %new:2 = call @step(%a, %b) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %new#1, %new#0 : tensor<f32>, tensor<f32>
}
func.func private @step(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) attributes {_from_xla_call_module} {
  %sum = stablehlo.add %a, %b : tensor<f32>
  return %sum, %a : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func.func @restores_an_old_value
// CHECK: "tf.AssignAddVariableOp"
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @restores_an_old_value(%variable: !variable, %x: tensor<f32>) {
  %old = "tf.ReadVariableOp"(%variable) : (!variable) -> tensor<f32>
  "tf.AssignAddVariableOp"(%variable, %x) : (!variable, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%variable, %old) : (!variable, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func.func @swaps
// CHECK-COUNT-2: "tf.AssignVariableOp"
func.func @swaps(%first: !variable, %second: !variable) {
  %a = "tf.ReadVariableOp"(%first) : (!variable) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%second) : (!variable) -> tensor<f32>
  "tf.AssignVariableOp"(%first, %b) : (!variable, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%second, %a) : (!variable, tensor<f32>) -> ()
  return
}
