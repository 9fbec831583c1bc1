// RUN: tfx-opt %s -inline --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -inline 2>&1 | FileCheck %s --check-prefix LOST

// CHECK-LABEL: func @marked_callee
// CHECK-NEXT: tf.PartitionedCall
// CHECK-SAME: f = @compiled
// LOST: warning: this call loses its jit_compile mark
func.func @marked_callee(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @compiled} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func @marked_call
// CHECK-NEXT: _XlaMustCompile = true
// LOST: warning: this call loses its jit_compile mark
func.func @marked_call(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @plain, _XlaMustCompile = true} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// LOST-NOT: warning

// CHECK-LABEL: func @declined
// CHECK-NEXT: tf.Abs
func.func @declined(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @plain, _XlaMustCompile = false} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// Inside another compiled function, nothing is lost.
// CHECK-LABEL: func @compiled_caller
// CHECK-NEXT: tf.Neg
func.func @compiled_caller(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
  %y = "tf.PartitionedCall"(%x) {f = @compiled} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @compiled(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true, tf._noinline = true} {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @plain(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
