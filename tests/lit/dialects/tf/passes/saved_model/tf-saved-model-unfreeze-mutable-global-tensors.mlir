// RUN: tfx-opt %s -tf-saved-model-unfreeze-mutable-global-tensors --check-semantics | FileCheck %s

// The variable is set before the other initializer adds to it. A graph stays the whole of its function.
// CHECK-NOT: sym_name = "total"
// CHECK: sym_name = "step"
// CHECK: initializers = [@init, @init_func_restore_op]
// CHECK: func @init_func_restore_op()
// CHECK-NEXT: %[[TOTAL:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "total"}>
// CHECK-NEXT: %[[TEN:.*]] = "tf.Const"() <{value = dense<10>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[TOTAL]], %[[TEN]])
// CHECK: func @init(%{{[^,]*}} {tf_saved_model.bound_input = @step})
// CHECK: func @get()
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.island wraps "tf.VarHandleOp"
!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<i32>, value = dense<10> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "step", type = tensor<i32>, value = dense<3> : tensor<i32>} : () -> ()
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init(%total: !handle {tf_saved_model.bound_input = @total}, %step: !handle {tf_saved_model.bound_input = @step})
      attributes {tf_saved_model.exported_names = ["init"], tf_saved_model.initializer_type = "init_op"} {
    %by = "tf.ReadVariableOp"(%step) : (!handle) -> tensor<i32>
    "tf.AssignAddVariableOp"(%total, %by) : (!handle, tensor<i32>) -> ()
    return
  }
  func.func @get(%total: !handle {tf_saved_model.bound_input = @total}) -> (tensor<i32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["get"]} {
    %result = tf_executor.graph {
      %value, %done = tf_executor.island wraps "tf.ReadVariableOp"(%total) : (!handle) -> tensor<i32>
      tf_executor.fetch %value : tensor<i32>
    }
    return %result : tensor<i32>
  }
}
