// RUN: tfx-opt %s -canonicalize -cse -loop-invariant-code-motion -tf-hoist-loop-invariant | FileCheck %s

!ref = tensor<!tf_type.f32ref>

// Two reads merge only if no assignment is between them, and two assignments never do.
// CHECK-LABEL: @merging
// CHECK-NEXT: %[[OLD:.*]] = "tf.Square"
// CHECK-NEXT: "tf.AssignAdd"
// CHECK-NEXT: "tf.AssignAdd"
// CHECK-NEXT: %[[NEW:.*]] = "tf.Square"
// CHECK-NEXT: return %[[OLD]], %[[OLD]], %[[NEW]]
func.func @merging(%v: !ref, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.Square"(%v) : (!ref) -> tensor<f32>
  %b = "tf.Square"(%v) : (!ref) -> tensor<f32>
  %0 = "tf.AssignAdd"(%v, %x) {T = f32} : (!ref, tensor<f32>) -> !ref
  %1 = "tf.AssignAdd"(%v, %x) {T = f32} : (!ref, tensor<f32>) -> !ref
  %c = "tf.Square"(%v) : (!ref) -> tensor<f32>
  return %a, %b, %c : tensor<f32>, tensor<f32>, tensor<f32>
}

// As x - v, this would read the new value.
// CHECK-LABEL: @rewriting
// CHECK-NEXT: %[[OLD:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: "tf.Assign"
// CHECK-NEXT: "tf.AddV2"(%arg1, %[[OLD]])
func.func @rewriting(%v: !ref, %x: tensor<f32>) -> tensor<f32> {
  %old = "tf.Neg"(%v) : (!ref) -> tensor<f32>
  %0 = "tf.Assign"(%v, %x) : (!ref, tensor<f32>) -> !ref
  %y = "tf.AddV2"(%x, %old) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: @hoisting
// CHECK-NEXT: "tf.WhileRegion"
// CHECK: "tf.Square"(%arg0)
// CHECK-NEXT: "tf.AssignAdd"
func.func @hoisting(%v: !ref, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf.WhileRegion"(%x) ({
  ^bb0(%h: tensor<f32>):
    %more = "tf.IsFinite"(%h) : (tensor<f32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%h: tensor<f32>):
    %next = "tf.Square"(%v) : (!ref) -> tensor<f32>
    %0 = "tf.AssignAdd"(%v, %h) {T = f32} : (!ref, tensor<f32>) -> !ref
    "tf.Yield"(%next) : (tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// An IdentityN gives the variable's own memory, as an Identity does.
// CHECK-LABEL: @sharing
// CHECK: %[[OLD:.*]] = "tf.Square"
// CHECK-NEXT: "tf.AssignAdd"
// CHECK-NEXT: %[[NEW:.*]] = "tf.Square"
// CHECK-NEXT: return %[[OLD]], %[[NEW]]
func.func @sharing(%v: !ref, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %read = "tf.Identity"(%v) : (!ref) -> tensor<f32>
  %other, %same = "tf.IdentityN"(%x, %read) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %old = "tf.Square"(%same) : (tensor<f32>) -> tensor<f32>
  %0 = "tf.AssignAdd"(%v, %x) {T = f32} : (!ref, tensor<f32>) -> !ref
  %new = "tf.Square"(%same) : (tensor<f32>) -> tensor<f32>
  return %old, %new : tensor<f32>, tensor<f32>
}
