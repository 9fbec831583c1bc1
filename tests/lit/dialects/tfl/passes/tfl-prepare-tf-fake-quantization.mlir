// RUN: tfx-opt %s -tfl-preserve-pipeline -tf-inference-pipeline -tfl-prepare-tf --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-raise-custom-ops=test-raise-tf-targets=tf.FakeQuantWithMinMaxVarsPerChannel -tfl-prepare-tf 2>%t | FileCheck %s --check-prefix=USUAL
// RUN: FileCheck %s --check-prefix=WARNS < %t

module attributes {tf.versions = {producer = 2000 : i32}} {

// In float32, 0 is nearer to level 127.
// CHECK-LABEL: @activation
// CHECK-NEXT: "tfl.quantize"(%arg0) {{.*}}uniform<u8:f32, 0.0078431372549019607:127>
// USUAL-LABEL: @activation
// USUAL: "tf.FakeQuantWithMinMaxArgs"
// USUAL-NEXT: "tfl.quantize"{{.*}}uniform<u8:f32, 0.0078431372549019607:128>
// WARNS-DAG: warning: this fake quantization is followed by a real one of 8 bits, with other levels
func.func @activation(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {max = 1.0 : f32, min = -1.0 : f32} : (tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @few_bits
// CHECK: "tf.Maximum"
// CHECK-NEXT: "tf.Minimum"
// CHECK-NEXT: "tfl.quantize"{{.*}}uniform<u8<1:7>:f32, 2.500000e-01:3>
func.func @few_bits(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {max = 1.0 : f32, min = -0.5 : f32, narrow_range = true, num_bits = 3} : (tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @no_type_fits
// CHECK-NOT: tfl.quantize
// CHECK: "tf.Floor"
// CHECK-NOT: tfl.quantize
// CHECK: return
func.func @no_type_fits(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {max = 3.0 : f32, min = -1.0 : f32, num_bits = 12} : (tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// The ranges outlast constant folding, the sizes pass through their wrapper, and the scales follow the transpose.
// CHECK-LABEL: @weights
// CHECK: %[[STORED:.*]] = "tfl.quantize"(%cst) {{.*}}tensor<2x3x!quant.uniform<i4<-7:7>:f32:0, {1.000000e+00,5.000000e-01}>>
// CHECK-NEXT: %[[REAL:.*]] = "tfl.dequantize"(%[[STORED]])
// CHECK-NEXT: "tf.MatMul"(%arg0, %[[REAL]])
// USUAL-LABEL: @weights
// USUAL: "tfl.quantize"{{.*}}uniform<u4<1:15>:f32:1, {1.000000e+00:8,5.000000e-01:8}>
func.func @weights(%x: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.2, -3.1], [9.0, 0.3], [-2.0, 1.1]]> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %low = "tf.Const"() {value = dense<[-7.0, -3.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %high = "tf.Const"() {value = dense<[7.0, 3.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %trained = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %low, %high) {narrow_range = true, num_bits = 4} : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<?x?xf32>
  %y = "tf.MatMul"(%x, %trained) : (tensor<1x3xf32>, tensor<?x?xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: @mean
// CHECK: "tf.Mean"
// CHECK-NEXT: return
// USUAL-LABEL: @mean
// USUAL: "tf.Mean"
// USUAL: "tfl.quantize"
// WARNS-DAG: warning: this result is rounded to the range of its operands
func.func @mean(%x: tensor<5xf32>) -> tensor<f32> {
  %low = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %rounded = "tf.FakeQuantWithMinMaxVars"(%x, %low, %high) : (tensor<5xf32>, tensor<f32>, tensor<f32>) -> tensor<5xf32>
  %y = "tf.Mean"(%rounded, %axis) : (tensor<5xf32>, tensor<i32>) -> tensor<f32>
  return %y : tensor<f32>
}

}
