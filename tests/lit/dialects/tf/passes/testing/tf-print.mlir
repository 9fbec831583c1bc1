// RUN: tfx-opt %s -tf-print -canonicalize -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=AFTER < %t

// CHECK: "tf.Sin"
// AFTER: func @main
// AFTER-NEXT: return
func.func @main(%x: tensor<f32>) {
  %unused = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return
}
