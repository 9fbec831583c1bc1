// RUN: tfx-opt %s -quant-unfreeze-constants=size_threshold_in_bytes=8 --split-input-file --verify-diagnostics --check-semantics | FileCheck %s
// RUN: tfx-opt %s -quant-unfreeze-constants='size-threshold-in-bytes=8 in-loops splats=false' --split-input-file --verify-diagnostics --check-semantics | FileCheck %s --check-prefix LOOPS

// Equal constants share a variable, whose name no other variable has. One of just the threshold's size stays.
!row = tensor<3xi32>
// CHECK-LABEL: module @shared
// CHECK: func @init_func_restore_op
// CHECK-NEXT: dense<[1, 2, 3]>
// CHECK-NEXT: shared_name = "w_0_1"
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: dense<7>
// CHECK-NEXT: shared_name = "const_1"
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: return
// CHECK: func @serve
// CHECK-NEXT: shared_name = "w_0"
// CHECK-NEXT: shared_name = "w_0_1"
// CHECK: dense<[4, 5]>
// CHECK: func private @helper
// CHECK-NEXT: shared_name = "w_0_1"
// LOOPS-LABEL: module @shared
// LOOPS: func @serve
// LOOPS: dense<7>
module @shared attributes {tf_saved_model.semantics} {
  func.func @serve() -> (!row {tf_saved_model.index_path = [0]}, tensor<2xi32> {tf_saved_model.index_path = [1]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %own = "tf.VarHandleOp"() {shared_name = "w_0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : !row} : () -> !row loc("w@serve")
    %splat = "tf.Const"() {value = dense<7> : !row} : () -> !row
    %small = "tf.Const"() {value = dense<[4, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
    %sum = "tf.AddV2"(%w, %splat) : (!row, !row) -> !row
    %y = "tf.PartitionedCall"(%sum) {f = @helper} : (!row) -> !row
    return %y, %small : !row, tensor<2xi32>
  }
  func.func private @helper(%x: !row) -> !row {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : !row} : () -> !row
    %y = "tf.Mul"(%x, %w) : (!row, !row) -> !row
    return %y : !row
  }
}

// -----

// No variable is read before it is set, under XLA, or by default in a loop.
!row = tensor<3xi32>
// CHECK-LABEL: module @kept
// CHECK-NOT: tf.VarHandleOp
// LOOPS-LABEL: module @kept
// LOOPS: func private @setup
// LOOPS-NEXT: dense<[1, 2, 3]>
// LOOPS: func private @compiled
// LOOPS-NEXT: dense<[4, 5, 6]>
// LOOPS: func private @step
// LOOPS-NEXT: shared_name = "const_0"
module @kept attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore]} : () -> ()
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %unused = func.call @setup() : () -> !row
    return
  }
  func.func @serve() -> (!row {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %start = "tf.PartitionedCall"() {f = @compiled, _XlaMustCompile = true} : () -> !row
    %y = "tf.While"(%start) {cond = @is_small, body = @step, is_stateless = true} : (!row) -> !row
    return %y : !row
  }
  func.func private @setup() -> !row {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : !row} : () -> !row
    return %w : !row
  }
  func.func private @compiled() -> !row {
    %w = "tf.Const"() {value = dense<[4, 5, 6]> : !row} : () -> !row
    return %w : !row
  }
  func.func private @is_small(%x: !row) -> tensor<i1> {
    %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %limit = "tf.Const"() {value = dense<99> : tensor<i32>} : () -> tensor<i32>
    %sum = "tf.Sum"(%x, %axis) : (!row, tensor<i32>) -> tensor<i32>
    %less = "tf.Less"(%sum, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    return %less : tensor<i1>
  }
  func.func private @step(%x: !row) -> !row {
    %w = "tf.Const"() {value = dense<[7, 8, 9]> : !row} : () -> !row
    %y = "tf.AddV2"(%x, %w) : (!row, !row) -> !row
    return %y : !row
  }
}

// -----

// expected-error @below {{needs the attribute 'tf_saved_model.semantics'}}
module {
  func.func @plain() -> tensor<3xi32> {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
    return %w : tensor<3xi32>
  }
}
