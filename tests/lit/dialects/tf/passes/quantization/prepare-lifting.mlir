// RUN: tfx-opt %s -quant-prepare-lifting --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -quant-prepare-lifting=target-opset=XLA 2>&1 | FileCheck %s --check-prefix=XLA

// XLA: warning: this check for NaNs and infinities is left out

// Keras adds a bias of the full rank. The ranges between the ops go with the values that they were of.
// CHECK-LABEL: func @keras_layer
// CHECK-DAG: %[[W:.*]] = "tf.Const"() <{value = dense<{{\[\[\[\[}}2.000000e+00, 8.000000e+00]]]]>
// CHECK-DAG: %[[B:.*]] = "tf.Const"() <{value = dense<[1.000000e+00, -4.000000e+00]>
// CHECK: %[[C:.*]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT: %[[Y:.*]] = "tf.BiasAdd"(%[[C]], %[[B]])
// CHECK-NEXT: "quantfork.stats"(%[[Y]]) <{layerStats = dense<[-9.000000e+00, 9.000000e+00]>
// CHECK-NEXT: return
func.func @keras_layer(%x: tensor<1x2x2x1xf32>) -> tensor<1x2x2x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %b = "tf.Const"() {value = dense<[[[[0.5, 1.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %s = "tf.Const"() {value = dense<[2.0, -4.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "quantfork.stats"(%0) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %2 = "tf.Add"(%b, %1) : (tensor<1x1x1x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %3 = "quantfork.stats"(%2) {layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %4 = "tf.Mul"(%3, %s) : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %5 = "quantfork.stats"(%4) {layerStats = dense<[-9.0, 9.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %5 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func @batch_norm_after_multiplier
// CHECK: "tf.DepthwiseConv2dNative"
// CHECK-NEXT: "tf.BiasAdd"
// CHECK-NEXT: return
func.func @batch_norm_after_multiplier(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0], [0.5, 3.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %v = "tf.Const"() {value = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>} : () -> tensor<4xf32>
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x4xf32>
  %1 = "tf.Identity"(%0) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %2:6 = "tf.FusedBatchNormV3"(%1, %v, %v, %v, %v) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  return %2#0 : tensor<1x2x2x4xf32>
}

// The factor goes along the rows of transposed weights, and a negative one changes the sign of what is stored.
// CHECK-LABEL: func @trained_weights
// CHECK: "quantization.qcast"{{.*}}!quant.uniform<i8<-127:127>:f32:0, {1.000000e+00,2.000000e+00}>
// CHECK-NEXT: "quantization.dcast"
// CHECK-NEXT: "tf.MatMul"
// CHECK-NEXT: return
func.func @trained_weights(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.1, -2.2], [0.4, 3.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %s = "tf.Const"() {value = dense<[2.0, -4.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %q = "quantization.qcast"(%w) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.5>>
  %r = "quantization.dcast"(%q) : (tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.5>>) -> tensor<2x2xf32>
  %0 = "tf.MatMul"(%x, %r) {transpose_b = true} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.Mul"(%0, %s) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}

// A factor for each row, one that would overflow, one that adds an axis, and a layer that is to stay as it is.
// CHECK-LABEL: func @left_alone
// CHECK-COUNT-4: "tf.Mul"
func.func @left_alone(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2x2xf32>, tensor<2x2xf32>) {
  %w = "tf.Const"() {value = dense<[[1.0, -2.0], [0.5, 3.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %rows = "tf.Const"() {value = dense<[[2.0], [4.0]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %huge = "tf.Const"() {value = dense<3.0e38> : tensor<2xf32>} : () -> tensor<2xf32>
  %deep = "tf.Const"() {value = dense<[[[2.0, 4.0]]]> : tensor<1x1x2xf32>} : () -> tensor<1x1x2xf32>
  %s = "tf.Const"() {value = dense<[2.0, 4.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.Mul"(%0, %rows) : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  %2 = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tf.Mul"(%2, %huge) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %5 = "tf.Mul"(%4, %deep) : (tensor<2x2xf32>, tensor<1x1x2xf32>) -> tensor<1x2x2xf32>
  %6 = "tf.MatMul"(%x, %w) {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %7 = "tf.Mul"(%6, %s) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1, %3, %5, %7 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func @large_weights
// CHECK-NEXT: "tf.Const"() <{value = dense<2.500000e+00> : tensor<64x64xf32>}>
// CHECK-NEXT: "tf.BatchMatMulV2"
// CHECK-NEXT: "tf.CheckNumerics"

// XLA-LABEL: func @large_weights
// XLA: "tf.Einsum"
// XLA-NEXT: return
func.func @large_weights(%x: tensor<1x64xf32>) -> tensor<1x64xf32> {
  %column = "tf.Const"() {value = dense<2.0> : tensor<64x1xf32>} : () -> tensor<64x1xf32>
  %row = "tf.Const"() {value = dense<0.5> : tensor<64xf32>} : () -> tensor<64xf32>
  %w = "tf.AddV2"(%column, %row) : (tensor<64x1xf32>, tensor<64xf32>) -> tensor<64x64xf32>
  %0 = "tf.Einsum"(%x, %w) {equation = "ab,bc->ac"} : (tensor<1x64xf32>, tensor<64x64xf32>) -> tensor<1x64xf32>
  %1 = "tf.StopGradient"(%0) : (tensor<1x64xf32>) -> tensor<1x64xf32>
  %2 = "tf.CheckNumerics"(%1) {message = "m"} : (tensor<1x64xf32>) -> tensor<1x64xf32>
  return %2 : tensor<1x64xf32>
}
