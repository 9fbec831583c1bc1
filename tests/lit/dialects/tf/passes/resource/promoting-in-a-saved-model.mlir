// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-promote-var-handles-to-args | FileCheck %s
// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-promote-resources-to-args=functions=serve | FileCheck %s

module attributes {tf_saved_model.semantics} {
  // expected-error@below {{cannot make arguments of the variables of @serve: a SavedModel exports its signature}}
  func.func @serve() -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %y = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  // CHECK: func @serve(%arg0: {{.*}} {tf.resource_name = "v"})
  func.func @serve() -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %y = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
