// RUN: tfx-opt %s -tf-einsum -tf-dialect-to-executor-v2 --check-strict -o %t.pbtxt
// RUN: FileCheck %s < %t.pbtxt

// The permutation is an arith.constant.
// CHECK: op: "Const"
// CHECK: op: "Transpose"
func.func @main(%x: tensor<2x3x4xf32>, %y: tensor<4x5xf32>) -> tensor<5x2x3xf32> {
  %z = "tf.Einsum"(%x, %y) {equation = "abc,cd->dab"} : (tensor<2x3x4xf32>, tensor<4x5xf32>) -> tensor<5x2x3xf32>
  return %z : tensor<5x2x3xf32>
}
