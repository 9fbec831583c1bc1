// RUN: tfx-opt %s -tfl-variable-freezing-pipeline=enable-tflite-variables --check-semantics | FileCheck %s
// RUN: tfx-opt %s -unfreeze-mutable-global-tensors --check-semantics | FileCheck %s --check-prefix=UNFROZEN
// RUN: not tfx-opt %s -tfl-variable-freezing-pipeline 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK-NOT: global_tensor
// CHECK: initializers = [@NoOp]
// CHECK-LABEL: func.func @NoOp(
// CHECK-NEXT: shared_name = "total"
// CHECK-NEXT: dense<1>
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: return
// CHECK-LABEL: func.func @add()
// CHECK-DAG: shared_name = "total"
// CHECK-DAG: dense<5>
// UNFROZEN-LABEL: func.func @add()
// UNFROZEN-DAG: shared_name = "step"
// UNFROZEN-DAG: shared_name = "total"
// REFUSED: error: {{.*}}immutable
!var = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<i32>, value = dense<1> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "step", type = tensor<i32>, value = dense<5> : tensor<i32>} : () -> ()
  func.func @add(%total: !var {tf_saved_model.bound_input = @total}, %step: !var {tf_saved_model.bound_input = @step})
      -> (tensor<i32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["add"]} {
    %by = "tf.ReadVariableOp"(%step) : (!var) -> tensor<i32>
    "tf.AssignAddVariableOp"(%total, %by) : (!var, tensor<i32>) -> ()
    %y = "tf.ReadVariableOp"(%total) : (!var) -> tensor<i32>
    return %y : tensor<i32>
  }
}
