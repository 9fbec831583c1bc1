// RUN: tfx-opt %s -tf-merge-equal-signatures | FileCheck %s

!t = tensor<2xf32>
module attributes {tf_saved_model.semantics} {
  // CHECK-NOT: @serve(
  func.func @serve(%a: !t {tf_saved_model.index_path = ["a"]}, %b: !t {tf_saved_model.index_path = ["b"]})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @first_wrapper} : (!t, !t) -> !t
    return %y : !t
  }

  // CHECK: @serving_default(
  // CHECK-SAME: exported_names = ["serving_default", "serve"]
  func.func @serving_default(%a: !t {tf_saved_model.index_path = ["a"]}, %b: !t {tf_saved_model.index_path = ["b"]})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @second_wrapper} : (!t, !t) -> !t
    return %y : !t
  }

  // CHECK: @swapped(
  func.func @swapped(%a: !t {tf_saved_model.index_path = ["a"]}, %b: !t {tf_saved_model.index_path = ["b"]})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["swapped"]} {
    %y = "tf.PartitionedCall"(%b, %a) {config = "", config_proto = "", executor_type = "", f = @first_wrapper} : (!t, !t) -> !t
    return %y : !t
  }

  // CHECK: @other_key(
  func.func @other_key(%a: !t {tf_saved_model.index_path = ["a"]}, %b: !t {tf_saved_model.index_path = ["b"]})
      -> (!t {tf_saved_model.index_path = ["z"]}) attributes {tf_saved_model.exported_names = ["other_key"]} {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @first_wrapper} : (!t, !t) -> !t
    return %y : !t
  }

  // CHECK: @other_model(
  func.func @other_model(%a: !t {tf_saved_model.index_path = ["a"]}, %b: !t {tf_saved_model.index_path = ["b"]})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["other_model"]} {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @third_wrapper} : (!t, !t) -> !t
    return %y : !t
  }

  func.func private @first_wrapper(%a: !t, %b: !t) -> !t {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @subtract} : (!t, !t) -> !t
    return %y : !t
  }

  func.func private @second_wrapper(%a: !t, %b: !t) -> !t {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @subtract} : (!t, !t) -> !t
    return %y : !t
  }

  func.func private @third_wrapper(%a: !t, %b: !t) -> !t {
    %y = "tf.PartitionedCall"(%a, %b) {config = "", config_proto = "", executor_type = "", f = @add} : (!t, !t) -> !t
    return %y : !t
  }

  func.func private @subtract(%a: !t, %b: !t) -> !t {
    %y = "tf.Sub"(%a, %b) : (!t, !t) -> !t
    return %y : !t
  }

  func.func private @add(%a: !t, %b: !t) -> !t {
    %y = "tf.AddV2"(%a, %b) : (!t, !t) -> !t
    return %y : !t
  }
}
