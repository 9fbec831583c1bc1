// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-promote-resources-to-args

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>, is_mutable} : () -> ()
  // expected-error@below {{cannot pass by value the bound variables of @main: a SavedModel exports its signature}}
  func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["main"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@below {{cannot return the assigned variables of @main: a SavedModel exports its signature}}
  func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.index_path = [0]}, %x: tensor<f32> {tf_saved_model.index_path = [1]})
      attributes {tf_saved_model.exported_names = ["main"]} {
    "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
}
