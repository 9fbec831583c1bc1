// RUN: tfx-opt %s -tf-saved-model-optimize-global-tensors | FileCheck %s

!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  // CHECK-NOT: "idle"
  // CHECK: <{sym_name = "read"
  // CHECK-NEXT: <{is_mutable, sym_name = "returned_and_written"
  // CHECK-NEXT: <{is_mutable, sym_name = "handed_out"
  // CHECK-NEXT: <{sym_name = "any_length", type = tensor<2xi32>
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "idle", type = tensor<i32>, value = dense<0> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "read", type = tensor<i32>, value = dense<1> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "returned_and_written", type = tensor<i32>, value = dense<2> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "handed_out", type = tensor<i32>, value = dense<3> : tensor<i32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "any_length", type = tensor<?xi32>, value = dense<4> : tensor<2xi32>} : () -> ()

  // CHECK-NEXT: func @step(%arg0: {{[^%]*}}@read}, %arg1: {{[^%]*}}@returned_and_written})
  func.func @step(%idle: !handle {tf_saved_model.bound_input = @idle}, %read: !handle {tf_saved_model.bound_input = @read}, %written: !handle {tf_saved_model.bound_input = @returned_and_written}) attributes {tf_saved_model.exported_names = ["step"]} {
    %value = call @load(%read) : (!handle) -> tensor<i32>
    %same = call @give_back(%written) : (!handle) -> !handle
    "tf.AssignVariableOp"(%same, %value) : (!handle, tensor<i32>) -> ()
    return
  }
  func.func private @load(%w: !handle) -> tensor<i32> {
    %value = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<i32>
    return %value : tensor<i32>
  }
  func.func private @give_back(%w: !handle) -> !handle {
    return %w : !handle
  }
  func.func @leak(%w: !handle {tf_saved_model.bound_input = @handed_out}, %list: tensor<!tf_type.resource<tensor<?xi32>>> {tf_saved_model.bound_input = @any_length}) -> (!handle {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["leak"]} {
    %length = "tf.VariableShape"(%list) : (tensor<!tf_type.resource<tensor<?xi32>>>) -> tensor<1xi32>
    return %w : !handle
  }
}
