// RUN: tfx-opt %s -split-input-file -tfl-partitioned-topological-sort --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: tfl.neg
// CHECK-NEXT: tf.Tan
// CHECK-NEXT: tf.Atan
// CHECK-NEXT: tfl.add
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tangent = "tf.Tan"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %negated = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %angle = "tf.Atan"(%negated) : (tensor<2xf32>) -> tensor<2xf32>
  %sum = tfl.add %tangent, %angle {fused_activation_function = "NONE"} : tensor<2xf32>
  return %sum : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @effects(
// CHECK: tf.Tan
// CHECK-NEXT: tfl.assign_variable
// CHECK-NEXT: tfl.read_variable
func.func @effects(%x: tensor<2xf32>) -> tensor<2xf32> {
  %state = "tfl.var_handle"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %tangent = "tf.Tan"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  "tfl.assign_variable"(%state, %tangent) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  %read = "tfl.read_variable"(%state) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  return %read : tensor<2xf32>
}
