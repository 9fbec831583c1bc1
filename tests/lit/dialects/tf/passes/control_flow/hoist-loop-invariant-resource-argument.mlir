// RUN: tfx-opt %s -tf-hoist-loop-invariant | FileCheck %s

// Nothing moves in a function that takes a resource, not even an op that is free of effects.
// CHECK-LABEL: @takes_a_resource
// CHECK-NEXT: "tf.WhileRegion"
// CHECK: "tf.Neg"
!f = tensor<f32>
func.func @takes_a_resource(%x: !f, %more: tensor<i1>, %variable: tensor<!tf_type.resource>) -> !f {
  %last = "tf.WhileRegion"(%x) ({
  ^bb0(%now: !f):
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%now: !f):
    %negated = "tf.Neg"(%x) : (!f) -> !f
    "tf.Yield"(%negated) : (!f) -> ()
  }) {is_stateless = true} : (!f) -> !f
  return %last : !f
}
