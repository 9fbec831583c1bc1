// RUN: tfx-opt %s -split-input-file -tf-decompose-optionals --safe --check-semantics | FileCheck %s

!v = tensor<2xf32>
!optional = tensor<!tf_type.variant>

// As in the gradient of a branch: the empty optional has no types of its own.
// CHECK-LABEL: func @main
// CHECK-NOT: Optional
// CHECK: func private @keep(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>, tensor<i1>)
// CHECK: func private @skip(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>, tensor<i1>)
// CHECK-NOT: Optional
func.func @main(%flag: tensor<i1>, %x: !v) -> !v {
  %optional = "tf.If"(%flag, %x) {then_branch = @keep, else_branch = @skip, is_stateless = true} : (tensor<i1>, !v) -> !optional
  %is_there = "tf.OptionalHasValue"(%optional) : (!optional) -> tensor<i1>
  %y = "tf.IfRegion"(%is_there) ({
    %held:2 = "tf.OptionalGetValue"(%optional) : (!optional) -> (!v, tensor<i32>)
    "tf.Yield"(%held#0) : (!v) -> ()
  }, {
    "tf.Yield"(%x) : (!v) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !v
  return %y : !v
}
func.func private @keep(%x: !v) -> !optional {
  %square = "tf.Square"(%x) : (!v) -> !v
  %rank = "tf.Rank"(%x) : (!v) -> tensor<i32>
  %optional = "tf.OptionalFromValue"(%square, %rank) : (!v, tensor<i32>) -> !optional
  return %optional : !optional
}
func.func private @skip(%x: !v) -> !optional {
  %none = "tf.OptionalNone"() : () -> !optional
  return %none : !optional
}

// -----

// CHECK-LABEL: func @from_elsewhere
// CHECK: "tf.OptionalGetValue"(%arg0)
func.func @from_elsewhere(%optional: tensor<!tf_type.variant>) -> tensor<f32> {
  %value = "tf.OptionalGetValue"(%optional) : (tensor<!tf_type.variant>) -> tensor<f32>
  return %value : tensor<f32>
}
