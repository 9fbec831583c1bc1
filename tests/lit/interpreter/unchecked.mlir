// What could not be run is said, and is never reported as checked.
// RUN: tfx-opt %s --check-semantics --max-steps 20 -cse -o %t 2>&1 | FileCheck %s

// CHECK: unchecked.mlir:6:8: warning: @unknown is not checked: 'tf.Mystery' op has no kernel
func.func @unknown() -> tensor<f32> {
  %y = "tf.Mystery"() : () -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK: warning: @endless is not checked: 'cf.br' op goes past the limit of 20 steps
func.func @endless() {
  cf.br ^again
^again:
  cf.br ^again
}

// CHECK: warning: @racy is not checked: the input already has a race: in another order, the variable 'in2' is
// CHECK: note: nothing orders the runs of this op
// CHECK-NOT: kept its results
func.func @racy(%a: tensor<f32>, %b: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_device.replicate([%a, %b] as %own: tensor<f32>) {n = 2 : i32} {
    "tf.AssignVariableOp"(%v, %own) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_device.return
  }
  return
}
