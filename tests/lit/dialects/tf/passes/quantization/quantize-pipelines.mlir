// RUN: tfx-opt %s -tf-quantize-calibrated-pipeline --check-semantics | FileCheck %s --check-prefixes=CHECK,TF
// RUN: tfx-opt %s -tf-quantize-trained-pipeline=op-set=XLA --check-semantics | FileCheck %s --check-prefixes=CHECK,XLA
// RUN: tfx-opt %s -tf-quantize-calibrated-pipeline='op-set=UNIFORM_QUANTIZED per-channel=false' --check-semantics | FileCheck %s --check-prefixes=CHECK,UNIFORM
// RUN: tfx-opt %s -tf-quantize-weights-pipeline=quantize=weight-only --check-semantics | FileCheck %s --check-prefix=WEIGHTS

// The result is not rounded to its range, which would clip it.
// CHECK-LABEL: @measured
// TF: "tf.MatMul"{{.*}} -> tensor<2x2xi32>
// XLA: "tf.XlaDotV2"
// UNIFORM: "tf.UniformQuantizedDot"
// CHECK-NOT: {{tf.Round|stats|Requantize}}
// WEIGHTS-LABEL: @measured
// WEIGHTS-NOT: {{xi8>|stats}}
func.func @measured(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantfork.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = "tf.MatMul"(%in, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantfork.stats"(%product) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @trained
// TF: "tf.MatMul"{{.*}} -> tensor<2x2xi32>
// XLA: "tf.XlaDotV2"
// UNIFORM: "tf.UniformQuantizedDot"
func.func @trained(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "tf.FakeQuantWithMinMaxArgs"(%bits) {min = -128.0 : f32, max = 127.0 : f32} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.MatMul"(%in, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @no_range
// CHECK-NEXT: "tf.Const"{{.*}}xf32>
// CHECK-NEXT: "tf.MatMul"(%arg0
func.func @no_range(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @kept_float
// CHECK-NEXT: "tf.Const"{{.*}}xf32>
// CHECK-NEXT: "tf.MatMul"(%arg0
func.func @kept_float(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %in = "quantfork.stats"(%x) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.MatMul"(%in, %w) {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @table
// CHECK: "tf.GatherV2"{{.*}} -> tensor<2x16x{{i8|!tf_type.qint8}}>
// WEIGHTS-LABEL: @table
// WEIGHTS: "tf.GatherV2"{{.*}} -> tensor<2x16xi8>
func.func @table(%ids: tensor<2xi32>) -> tensor<2x16xf32> {
  %table = "tf.Const"() {value = dense<63.5> : tensor<64x16xf32>} : () -> tensor<64x16xf32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.GatherV2"(%table, %ids, %axis) : (tensor<64x16xf32>, tensor<2xi32>, tensor<i32>) -> tensor<2x16xf32>
  return %rows : tensor<2x16xf32>
}
