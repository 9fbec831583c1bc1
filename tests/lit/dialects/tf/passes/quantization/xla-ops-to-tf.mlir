// RUN: tfx-opt %s -quant-convert-tf-xla-op-to-tf-op --safe | FileCheck %s
// RUN: tfx-opt %s -quant-convert-tf-xla-op-to-tf-op --safe | tfx-run - --entry row | FileCheck %s --check-prefix=ROW
// RUN: tfx-opt %s -quant-convert-tf-xla-op-to-tf-op 2>&1 | FileCheck %s --check-prefix=SAID

// CHECK-LABEL: func @batched
// CHECK-NEXT: "tf.Einsum"(%arg0, %arg1) <{equation = "abc,cbd->bad"}>
func.func @batched(%x: tensor<2x3x4xf32>, %y: tensor<4x3x5xf32>) -> tensor<3x2x5xf32> {
  %0 = "tf.XlaDotV2"(%x, %y) {dimension_numbers = "\0A\01\02\12\01\00\1A\01\01\22\01\01", precision_config = ""} : (tensor<2x3x4xf32>, tensor<4x3x5xf32>) -> tensor<3x2x5xf32>
  return %0 : tensor<3x2x5xf32>
}

// CHECK-LABEL: func @widening
// CHECK-NEXT: "tf.XlaDotV2"
func.func @widening(%x: tensor<2x2xi8>) -> tensor<2x2xi32> {
  %0 = "tf.XlaDotV2"(%x, %x) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""} : (tensor<2x2xi8>, tensor<2x2xi8>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// XLA takes the last row for one that is beyond it.
// ROW: out0 {{.*}} 4 5 6
func.func @row() -> tensor<3xi32> {
  %x = "tf.Const"() {value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>} : () -> tensor<2x3xi32>
  %start = "tf.Const"() {value = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
  %sizes = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\01\00\12\01\00\1A\01\00", indices_are_sorted = true} : (tensor<2x3xi32>, tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: func @any_row
// CHECK: "tf.Minimum"
// SAID: warning: this gather will fail
func.func @any_row(%x: tensor<2x3xi32>, %start: tensor<1xi32>) -> tensor<3xi32> {
  %sizes = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\01\00\12\01\00\1A\01\00", indices_are_sorted = true} : (tensor<2x3xi32>, tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
