// RUN: tfx-opt %s -tf-inference-pipeline --safe --check-semantics | FileCheck %s

!variable = tensor<!tf_type.resource<tensor<f32>>>

// Only a dead branch writes @mean, so it is frozen. @calls is not.
// CHECK: tf.always_spelled = ["data_format"]
// CHECK-NEXT: "tf_saved_model.global_tensor"() {{.*}}"calls"
// CHECK-NEXT: func @serve
// CHECK-DAG: dense<5.000000e+00>
// CHECK-NOT: tf.If
// CHECK: "tf.AssignAddVariableOp"
// CHECK-NOT: func.func
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "training", type = tensor<i1>, value = dense<false> : tensor<i1>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "mean", type = tensor<f32>, value = dense<5.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "calls", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["x"]},
                   %row: tensor<1x2xf32> {tf_saved_model.index_path = ["row"]},
                   %bias: tensor<2xf32> {tf_saved_model.index_path = ["bias"]},
                   %training: tensor<!tf_type.resource<tensor<i1>>> {tf_saved_model.bound_input = @training},
                   %mean: !variable {tf_saved_model.bound_input = @mean},
                   %calls: !variable {tf_saved_model.bound_input = @calls})
      -> (tensor<1x2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %flag = "tf.ReadVariableOp"(%training) : (tensor<!tf_type.resource<tensor<i1>>>) -> tensor<i1>
    %m = "tf.If"(%flag, %x, %mean) {then_branch = @update, else_branch = @read, is_stateless = false} : (tensor<i1>, tensor<f32>, !variable) -> tensor<f32>
    "tf.AssignAddVariableOp"(%calls, %m) : (!variable, tensor<f32>) -> ()
    %y = "tf.BiasAdd"(%row, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
    return %y : tensor<1x2xf32>
  }
  func.func private @update(%x: tensor<f32>, %mean: !variable) -> tensor<f32> {
    "tf.AssignVariableOp"(%mean, %x) : (!variable, tensor<f32>) -> ()
    return %x : tensor<f32>
  }
  func.func private @read(%x: tensor<f32>, %mean: !variable) -> tensor<f32> {
    %m = "tf.ReadVariableOp"(%mean) : (!variable) -> tensor<f32>
    return %m : tensor<f32>
  }
}
