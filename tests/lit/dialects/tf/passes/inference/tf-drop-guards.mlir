// RUN: tfx-opt %s -tf-drop-guards 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAID < %t
// RUN: tfx-opt %s -tf-drop-guards=preserve-assert | FileCheck %s --check-prefix=KEPT
// RUN: tfx-convert %s --output-mlir --check-strict | FileCheck %s --check-prefix=WHOLE

// SAID: warning: this tf.Assert is left out, with 1 more
// CHECK: "tf.NoOp"()
// CHECK-NEXT: "tf.Identity"(%arg0)

// KEPT: "tf.Assert"
// KEPT-NEXT: "tf.Identity"(%arg0)

// WHOLE: func.func @main
// WHOLE-NEXT: "tfl.neg"(%arg0)
// WHOLE-NEXT: return
func.func @main(%x: tensor<2xf32>, %c: tensor<i1>) -> tensor<2xf32> {
  "tf.Assert"(%c, %x) {summarize = 3} : (tensor<i1>, tensor<2xf32>) -> ()
  %0 = "tf.CheckNumerics"(%x) {message = "m"} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Neg"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
