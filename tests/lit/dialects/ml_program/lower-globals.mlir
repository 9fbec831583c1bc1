// RUN: tfx-opt %s -tf-saved-model-lower-globals-to-mlprogram --split-input-file --verify-diagnostics --check-semantics | FileCheck %s

// A handle is followed through a jump and a call, and then passed no more.
// CHECK: ml_program.global private mutable @global_ml_total(dense<[1, 2]> : tensor<2xi32>) : tensor<?xi32>
// CHECK-LABEL: func @add(%arg0: tensor<2xi32> {tf_saved_model.index_path = ["x"]}, %arg1: i1 {tf_saved_model.index_path = ["now"]}) ->
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%arg0 : tensor<2xi32>), ^bb2{{$}}
// CHECK: call @update(%{{[^,]*}})
// CHECK-LABEL: func private @update
// CHECK-NEXT: ml_program.global_load @global_ml_total
// CHECK: %[[CAST:.*]] = "tf.Cast"
// CHECK-NEXT: ml_program.global_store @global_ml_total = %[[CAST]]
!pair = tensor<2xi32>
!handle = tensor<!tf_type.resource<tensor<?xi32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<?xi32>, value = dense<[1, 2]> : !pair} : () -> ()
  func.func @add(%x: !pair {tf_saved_model.index_path = ["x"]}, %now: i1 {tf_saved_model.index_path = ["now"]}, %total: !handle {tf_saved_model.bound_input = @total})
      -> (!pair {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["add"]} {
    cf.cond_br %now, ^change(%total, %x : !handle, !pair), ^end(%total : !handle)
  ^change(%v: !handle, %by: !pair):
    func.call @update(%v, %by) : (!handle, !pair) -> ()
    cf.br ^end(%v : !handle)
  ^end(%w: !handle):
    %y = "tf.ReadVariableOp"(%w) : (!handle) -> !pair
    return %y : !pair
  }
  func.func private @update(%v: !handle, %by: !pair) {
    %old = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<?xi32>
    %new = "tf.AddV2"(%old, %by) : (tensor<?xi32>, !pair) -> !pair
    "tf.AssignVariableOp"(%v, %new) : (!handle, !pair) -> ()
    return
  }
}

// -----

!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<i32>, value = dense<1> : tensor<i32>} : () -> ()
  func.func @add(%x: tensor<i32> {tf_saved_model.index_path = []}, %v: !handle {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["add"]} {
    // expected-error @below {{uses a global tensor other than by reading or assigning it}}
    "tf.AssignAddVariableOp"(%v, %x) : (!handle, tensor<i32>) -> ()
    return
  }
}

// -----

!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<i32>, value = dense<1> : tensor<i32>} : () -> ()
  // expected-error @below {{a handle may be one of several variables}}
  func.func @both(%v: !handle {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["both"]} {
    %w = "tf.VarHandleOp"() {shared_name = "w"} : () -> !handle
    func.call @read(%v) : (!handle) -> ()
    func.call @read(%w) : (!handle) -> ()
    return
  }
  func.func private @read(%v: !handle) {
    %x = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<i32>
    return
  }
}
