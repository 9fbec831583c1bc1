// RUN: tfx-opt %s -tf-executor-check-control-dependencies -verify-diagnostics

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

func.func @only_the_edge_between_variables_is_needless(%v: !var, %w: !var, %x: !f) {
  tf_executor.graph {
    %add = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> () // expected-warning {{path 0, node 0 (source)}}
    %hub = tf_executor.island(%add) wraps "tf.NoOp"() : () -> () // expected-warning {{path 0, node 1 (intermediate)}}
    %same:2 = tf_executor.island(%hub) wraps "tf.ReadVariableOp"(%v) : (!var) -> !f
    %other:2 = tf_executor.island(%hub) wraps "tf.ReadVariableOp"(%w) : (!var) -> !f // expected-warning {{path 0, node 2 (target)}}
    tf_executor.fetch
  }
  return
}
