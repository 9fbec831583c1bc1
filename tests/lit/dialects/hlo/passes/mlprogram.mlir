// RUN: tfx-opt %s -tf-lower-to-mlprogram-and-hlo --check-semantics | FileCheck %s

// CHECK-NOT: tf_saved_model
// CHECK: ml_program.global public mutable @vars.steps(dense<5> : tensor<i32>)
// CHECK-LABEL: func.func @count(%arg0: tensor<i32>) -> tensor<i32> {
// CHECK: %[[OLD:.*]] = ml_program.global_load @vars.steps
// CHECK: %[[NEW:.*]] = stablehlo.subtract %[[OLD]], %arg0
// CHECK: ml_program.global_store @vars.steps = %[[NEW]]
// CHECK-NOT: "tf.
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "steps", type = tensor<i32>, value = dense<5> : tensor<i32>} : () -> ()
  func.func @count(%by: tensor<i32> {tf_saved_model.index_path = ["in0"]}, %steps: tensor<!tf_type.resource<tensor<i32>>> {tf_saved_model.bound_input = @steps}) -> (tensor<i32> {tf_saved_model.index_path = ["out0"]}) attributes {tf_saved_model.exported_names = ["count"]} {
    %result = tf_executor.graph {
      %done = tf_executor.island wraps "tf.AssignSubVariableOp"(%steps, %by) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
      %left, %read = tf_executor.island(%done) wraps "tf.ReadVariableOp"(%steps) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
      tf_executor.fetch %left : tensor<i32>
    }
    return %result : tensor<i32>
  }
}
