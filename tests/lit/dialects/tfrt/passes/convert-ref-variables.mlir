// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tfrt-convert-ref-variables --check-semantics | FileCheck %s

// CHECK-LABEL: func @reads_where_the_value_is_used
// CHECK-NEXT: %0 = "tf.VarHandleOp"() <{container = "", shared_name = "total"}>
// CHECK-NEXT: "tf.AssignVariableOp"(%0, %arg0)
// CHECK-NEXT: %1 = "tf.ReadVariableOp"(%0)
// CHECK-NEXT: %2 = "tf.Neg"(%1)
// CHECK-NEXT: %3 = "tf.ReadVariableOp"(%0)
// CHECK-NEXT: "tf.AssignAddVariableOp"(%0, %3)
// CHECK-NEXT: %4 = "tf.ReadVariableOp"(%0)
// CHECK-NEXT: %5 = "tf.VarIsInitializedOp"(%0)
// CHECK-NEXT: return %2, %4, %5
func.func @reads_where_the_value_is_used(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<i1>) {
  %v = "tf.VariableV2"() {container = "", shared_name = "total", shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref>
  %set = "tf.Assign"(%v, %x) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %before = "tf.Neg"(%set) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %doubled = "tf.AssignAdd"(%v, %set) : (tensor<!tf_type.f32ref>, tensor<!tf_type.f32ref>) -> tensor<!tf_type.f32ref>
  %after = "tf.Identity"(%set) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %ready = "tf.IsVariableInitialized"(%v) : (tensor<!tf_type.f32ref>) -> tensor<i1>
  return %before, %after, %ready : tensor<f32>, tensor<f32>, tensor<i1>
}

// -----

func.func @optimizer(%x: tensor<f32>) {
  %v = "tf.VariableV2"() {container = "", shared_name = "w", shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref>
  // expected-error@+1 {{takes a reference variable, and has no form for a resource}}
  %0 = "tf.ApplyGradientDescent"(%v, %x, %x) : (tensor<!tf_type.f32ref>, tensor<f32>, tensor<f32>) -> tensor<!tf_type.f32ref>
  return
}
