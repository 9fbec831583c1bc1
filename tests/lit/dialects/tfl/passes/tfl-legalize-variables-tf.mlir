// RUN: tfx-opt %s -split-input-file -tfl-analyze-variables-pass -tfl-legalize-variables-tf --check-semantics -verify-diagnostics | FileCheck %s

// CHECK: tfl._legalize_tfl_variables = true
// CHECK-LABEL: func.func @growing(
// CHECK-NEXT: %[[HANDLE:.*]] = "tfl.var_handle"() <{container = "", shared_name = "seen"}>
// CHECK-NEXT: "tfl.assign_variable"(%[[HANDLE]], %arg0)
// CHECK-NEXT: "tfl.read_variable"(%[[HANDLE]]) {{.*}} -> tensor<*xf32>
!var = tensor<!tf_type.resource<tensor<?xf32>>>
func.func @growing(%x: tensor<3xf32>) -> tensor<?xf32> {
  // expected-warning @+1 {{the variable 'seen' has no fixed shape}}
  %seen = "tf.VarHandleOp"() {shared_name = "seen"} : () -> !var
  "tf.AssignVariableOp"(%seen, %x) : (!var, tensor<3xf32>) -> ()
  %y = "tf.ReadVariableOp"(%seen) : (!var) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// CHECK: tfl._legalize_tfl_variables = false
// CHECK-LABEL: func.func @updated_by_tensorflow(
// CHECK-NOT: "tfl.
// CHECK: return
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @updated_by_tensorflow(%x: tensor<i32>) -> tensor<i32> {
  %total = "tf.VarHandleOp"() {shared_name = "total"} : () -> !var
  "tf.AssignVariableOp"(%total, %x) : (!var, tensor<i32>) -> ()
  "tf.AssignSubVariableOp"(%total, %x) : (!var, tensor<i32>) -> ()
  %y = "tf.ReadVariableOp"(%total) : (!var) -> tensor<i32>
  return %y : tensor<i32>
}
