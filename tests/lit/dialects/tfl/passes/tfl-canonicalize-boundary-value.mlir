// RUN: tfx-opt %s -split-input-file -tfl-canonicalize-boundary-value 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: tfx-opt %s -split-input-file -tfl-canonicalize-boundary-value --safe --check-semantics | FileCheck %s --check-prefix=SAFE

// WARNING: warning: an infinity becomes the largest finite number
// CHECK: dense<[-3.40282347E+38, 1.000000e+00]>
// SAFE: dense<[0xFF800000, 1.000000e+00]>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %floor = arith.constant dense<[0xFF800000, 1.0]> : tensor<2xf32>
  %clipped = "tfl.maximum"(%x, %floor) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %clipped : tensor<2xf32>
}

// -----

// CHECK: dense<[6.550400e+04, 0x7E00]> : tensor<2xf16>
// CHECK: dense<3.389530e+38> : tensor<9xbf16>
// CHECK: dense<2139095040> : tensor<i32>
func.func @other_types() -> (tensor<2xf16>, tensor<9xbf16>, tensor<i32>) {
  %half = "tfl.pseudo_const"() {value = dense<[0x7C00, 0x7E00]> : tensor<2xf16>} : () -> tensor<2xf16>
  %brain = "tf.Const"() {value = dense<0x7F80> : tensor<9xbf16>} : () -> tensor<9xbf16>
  %bits = arith.constant dense<0x7F800000> : tensor<i32>
  return %half, %brain, %bits : tensor<2xf16>, tensor<9xbf16>, tensor<i32>
}
