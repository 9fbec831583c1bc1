// RUN: tfx-opt %s -tf-to-tfrt -split-input-file -verify-diagnostics

func.func @graph() {
  // expected-error@+1 {{failed to legalize operation 'tf_executor.graph'}}
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}

// -----

func.func @reference() {
  // expected-error@+1 {{failed to legalize operation 'tf.VariableV2'}}
  %v = "tf.VariableV2"() {container = "", shared_name = "w", shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref>
  return
}

// -----

func.func @elided() -> tensor<2xf32> {
  // expected-error@+1 {{its constant was elided}}
  %0 = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xf32>} : () -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @unknown_branch(%flag: tensor<i1>) {
  // expected-error@+1 {{failed to legalize operation 'tf.StatelessIf'}}
  "tf.StatelessIf"(%flag) {then_branch = @missing, else_branch = @missing} : (tensor<i1>) -> ()
  return
}
