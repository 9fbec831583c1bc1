// RUN: tfx-opt %s -tfl-pin-ops-with-side-effects --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-pin-ops-with-side-effects -tfl-pin-ops-with-side-effects | FileCheck %s

// CHECK: %[[STATE:.*]], %[[OPENED:.*]] = tfl.control_node controls "tfl.var_handle"
// CHECK-NEXT: %[[TWICE:.*]] = tfl.add
// CHECK-NEXT: %[[WRITTEN:.*]] = tfl.control_node(%[[OPENED]]) controls "tfl.assign_variable"(%[[STATE]], %[[TWICE]])
// CHECK-NEXT: = tfl.control_node(%[[WRITTEN]]) controls "tfl.read_variable"(%[[STATE]])
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %state = "tfl.var_handle"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %twice = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
  "tfl.assign_variable"(%state, %twice) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  %read = "tfl.read_variable"(%state) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  return %read : tensor<2xf32>
}
