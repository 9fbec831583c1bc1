// RUN: tfx-opt %s -tf-functional-control-flow-to-regions | FileCheck %s
// RUN: tfx-opt %s -tf-functional-control-flow-to-regions -tf-region-control-flow-to-functional | FileCheck %s --check-prefix=BACK

func.func private @count(tensor<f32>) -> tensor<i32>
func.func private @halve(tensor<f32>) -> tensor<f32>
func.func private @any_shape(tensor<*xf32>) -> tensor<f32>

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[IS_SET:.*]] = "tf.ToBool"(%arg0) {_note = 1 : i64}
// CHECK-NEXT: "tf.IfRegion"(%[[IS_SET]]) <{_else_func_name = "any_shape", _then_func_name = "halve", is_stateless = true}>
// CHECK-NEXT: func.call @halve(%arg1)
// CHECK: %[[CAST:.*]] = "tf.Cast"(%arg1)
// CHECK-NEXT: func.call @any_shape(%[[CAST]])
// CHECK: }) {_note = 1 : i64} :
// CHECK-NEXT: "tf.WhileRegion"(%{{.*}}) <{is_stateless = true, parallel_iterations = 3 : i64}>
// CHECK: func.call @count
// CHECK-NEXT: "tf.ToBool"
// CHECK: "tf.CaseRegion"(%arg0)

// BACK: func private @tf.CaseRegion_branch0
// BACK-LABEL: func @main
// BACK-NEXT: "tf.If"(%arg0, %arg1) <{else_branch = @any_shape, is_stateless = true, then_branch = @halve}>
// BACK-NEXT: "tf.While"(%0) <{body = @halve, cond = @count, is_stateless = true, parallel_iterations = 3 : i64}>
// BACK-NEXT: "tf.Case"(%arg0, %1) <{branches = [@tf.CaseRegion_branch0]
func.func @main(%flag: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %a = "tf.If"(%flag, %x) {then_branch = @halve, else_branch = @any_shape, is_stateless = true, _note = 1, dropped} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  %b = "tf.While"(%a) {cond = @count, body = @halve, is_stateless = true, parallel_iterations = 3} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Case"(%flag, %b) {branches = [@halve], is_stateless = true} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  return %c : tensor<f32>
}
