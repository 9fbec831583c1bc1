// RUN: tfx-opt %s -tfrt-lower-tf-savedmodel=hoist-invariant-ops | FileCheck %s
// RUN: tfx-opt %s -tf-executor-to-tfrt-pipeline=hoist-invariant-ops -o %t.bef
// RUN: tfx-run %t.bef --entry count | FileCheck %s --check-prefix=RAN
// RUN: tfx-run %t.bef --entry step | FileCheck %s --check-prefix=RAN

// CHECK-LABEL: func @_tfrt_resource_init
// CHECK-NEXT: shared_name = "scale"
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: tf.Sqrt
// CHECK-NEXT: tf._TfrtSetResource
// CHECK-NEXT: return

// CHECK-LABEL: func @count()
// CHECK-NEXT: %0 = "tf._TfrtGetResource"
// CHECK-NEXT: %1 = "tf.VarHandleOp"() <{container = "", shared_name = "total"}>
// CHECK-NEXT: "tf.AssignAddVariableOp"(%1, %0)
// CHECK-NEXT: "tf.ReadVariableOp"(%1)
// CHECK-LABEL: func @step()
// CHECK-NEXT: call @count()
// CHECK-LABEL: func @_tfrt_session_init

// RAN: out0 tensor<f32> 12
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "scale", type = tensor<f32>, value = dense<4.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<f32>, value = dense<10.0> : tensor<f32>} : () -> ()
  func.func @f(%scale: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @scale}, %total: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @total})
      -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["count", "step"]} {
    %0 = "tf.ReadVariableOp"(%scale) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %1 = "tf.Sqrt"(%0) : (tensor<f32>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%total, %1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %2 = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %2 : tensor<f32>
  }
}
