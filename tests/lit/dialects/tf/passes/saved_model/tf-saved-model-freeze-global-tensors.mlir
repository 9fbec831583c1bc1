// RUN: tfx-opt %s -tf-saved-model-freeze-global-tensors --split-input-file --verify-diagnostics --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true --split-input-file | FileCheck %s --check-prefix ALLOW

// A function that takes two variables in turn gets them by value. One that always takes the same gets a constant.
!row = tensor<2xi32>
!handle = tensor<!tf_type.resource<!row>>
// CHECK-NOT: global_tensor
// CHECK-LABEL: func @shared()
// CHECK-NEXT: %[[A:.*]] = "tf.Const"() <{value = dense<[1, 2]>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%[[A]]) <{{.*}}f = @pick}> {_read_only_resource_inputs = []}
// CHECK-NEXT: %[[B:.*]] = "tf.Const"() <{value = dense<[3, 4]>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%[[B]])
// CHECK: func private @pick(%arg0: tensor<2xi32>) -> tensor<2xi32> attributes {tf._input_shapes = [#tf_type.shape<2>]}
// CHECK-NEXT: %[[ORDER:.*]] = "tf.Const"() <{value = dense<[1, 0]>
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0>
// CHECK-NEXT: "tf.GatherV2"(%arg0, %[[ORDER]], %[[AXIS]])
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !row, value = dense<[1, 2]> : !row} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !row, value = dense<[3, 4]> : !row} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "order", type = !row, value = dense<[1, 0]> : !row} : () -> ()
  func.func @shared(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}, %order: !handle {tf_saved_model.bound_input = @order}) -> (!row {tf_saved_model.index_path = [0]}, !row {tf_saved_model.index_path = [1]}) attributes {tf_saved_model.exported_names = ["shared"]} {
    %x = "tf.StatefulPartitionedCall"(%order, %a) {config = "", config_proto = "", executor_type = "", f = @pick, _read_only_resource_inputs = [0, 1]} : (!handle, !handle) -> !row
    %y = "tf.StatefulPartitionedCall"(%order, %b) {config = "", config_proto = "", executor_type = "", f = @pick} : (!handle, !handle) -> !row
    return %x, %y : !row, !row
  }
  func.func private @pick(%order: !handle, %from: !handle) -> !row attributes {tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>]} {
    %indices = "tf.ReadVariableOp"(%order) : (!handle) -> !row
    %picked = "tf.ResourceGather"(%from, %indices) : (!handle, !row) -> !row
    return %picked : !row
  }
}

// -----

// CHECK-LABEL: func @loop(
// CHECK: "tf.While"({{.*}} : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
// CHECK: func private @more(%arg0: tensor<i32>, %arg1: tensor<*xi32>)
// CHECK: func private @add(%arg0: tensor<i32>, %arg1: tensor<i32>) -> (tensor<i32>, tensor<i32>)
// CHECK-NEXT: "tf.AddV2"(%arg0, %arg1)
!int = tensor<i32>
!handle = tensor<!tf_type.resource<!int>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "step", type = !int, value = dense<7> : !int} : () -> ()
  func.func @loop(%x: !int {tf_saved_model.index_path = [0]}, %step: !handle {tf_saved_model.bound_input = @step}) -> (!int {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["loop"]} {
    %end:2 = "tf.While"(%x, %step) {cond = @more, body = @add, is_stateless = false} : (!int, !handle) -> (!int, !handle)
    return %end#0 : !int
  }
  func.func private @more(%x: !int, %step: tensor<*x!tf_type.resource>) -> tensor<i1> {
    %limit = "tf.ReadVariableOp"(%step) : (tensor<*x!tf_type.resource>) -> !int
    %more = "tf.Less"(%x, %limit) : (!int, !int) -> tensor<i1>
    return %more : tensor<i1>
  }
  func.func private @add(%x: !int, %step: !handle) -> (!int, !handle) {
    %value = "tf.ReadVariableOp"(%step) : (!handle) -> !int
    %sum = "tf.AddV2"(%x, %value) : (!int, !int) -> !int
    return %sum, %step : !int, !handle
  }
}

// -----

// In a graph, each island keeps one op.
// CHECK-LABEL: func @graph()
// CHECK: %[[W:.*]], %{{.*}} = tf_executor.island wraps "tf.Const"() <{value = dense<5>
// CHECK-NEXT: tf_executor.island wraps "tf.Identity"(%[[W]]) : (tensor<i32>) -> tensor<*xi32>
!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "w", type = tensor<i32>, value = dense<5> : tensor<i32>} : () -> ()
  func.func @graph(%w: !handle {tf_saved_model.bound_input = @w}) -> (tensor<*xi32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["graph"]} {
    %y = tf_executor.graph {
      %value, %done = tf_executor.island wraps "tf.ReadVariableOp"(%w) : (!handle) -> tensor<*xi32>
      tf_executor.fetch %value : tensor<*xi32>
    }
    return %y : tensor<*xi32>
  }
}

// -----

// The callee also reads a variable that is not constant.
// ALLOW: sym_name = "fixed"
// ALLOW: func private @load(%arg0: tensor<!tf_type.resource<tensor<i32>>>)
!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{also takes other resources}}
  "tf_saved_model.global_tensor"() {sym_name = "fixed", type = tensor<i32>, value = dense<5> : tensor<i32>} : () -> ()
  func.func @mixed(%other: !handle {tf_saved_model.index_path = [0]}, %fixed: !handle {tf_saved_model.bound_input = @fixed}) attributes {tf_saved_model.exported_names = ["mixed"]} {
    call @load(%fixed) : (!handle) -> ()
    call @load(%other) : (!handle) -> ()
    return
  }
  func.func private @load(%w: !handle) {
    %value = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<i32>
    return
  }
}
