// RUN: tfx-opt %s -split-input-file -quant-quantize-weights='per-channel min-num-elements-for-weights=4' -quant-propagate-quantize-type --check-semantics | FileCheck %s

// Each channel's weights are whole multiples of its scale, so nothing is lost.
// CHECK-LABEL: func @by_channel
// CHECK-DAG: dense<{{\[\[}}2, -127], [127, 3]]> : tensor<2x2xi8>
// CHECK-DAG: dense<{{\[\[\[\[}}127, -127], [127, 127]]]]> : tensor<1x1x2x2xi8>
// CHECK: dense<{{\[\[}}5.000000e-01], [1.000000e+00]]> : tensor<2x1xf32>
// CHECK: dense<{{\[\[}}1.000000e+00, 2.000000e+00], [5.000000e-01, 2.500000e-01]]> : tensor<2x2xf32>
func.func @by_channel(%x: tensor<1x2xf32>, %image: tensor<1x1x1x2xf32>) -> (tensor<1x2xf32>, tensor<1x1x1x4xf32>) {
  %w = "tf.Const"() {value = dense<[[1.0, -63.5], [127.0, 3.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %k = "tf.Const"() {value = dense<[[[[127.0, -254.0], [63.5, 31.75]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %0 = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.DepthwiseConv2dNative"(%image, %k) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x1x1x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x1x1x4xf32>
  return %0, %1 : tensor<1x2xf32>, tensor<1x1x1x4xf32>
}

// -----

// CHECK-LABEL: func @embedding
// CHECK: %[[ROW:.*]] = "tf.GatherV2"{{.*}} -> tensor<2xi8>
// CHECK-NEXT: "tf.PartitionedCall"(%[[ROW]]) {{.*}}@composite_dequantize_uniform
func.func @embedding(%scores: tensor<2xf32>) -> tensor<2xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %table = "tf.Const"() {value = dense<[[1.0, -63.5], [0.5, 3.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %id = "tf.ArgMax"(%scores, %axis) : (tensor<2xf32>, tensor<i32>) -> tensor<i32>
  %row = "tf.GatherV2"(%table, %id, %axis) : (tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2xf32>
  %0 = "tf.Tanh"(%row) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// Weights that are too few, kept float or infinite, and a constant that is no weights.
// CHECK-LABEL: func @left_alone
// CHECK-NOT: xi8>
// CHECK: return
func.func @left_alone(%x: tensor<2x2xf32>) -> (tensor<2x1xf32>, tensor<2x2xf32>) {
  %few = "tf.Const"() {value = dense<[[0.3], [0.7]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %kept = "tf.Const"() {value = dense<0.3> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %infinite = "tf.Const"() {value = dense<0x7F800000> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %term = "tf.Const"() {value = dense<0.7> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0 = "tf.MatMul"(%x, %kept) {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.AddV2"(%0, %term) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.MatMul"(%1, %few) : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  %3 = "tf.MatMul"(%x, %infinite) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2, %3 : tensor<2x1xf32>, tensor<2x2xf32>
}
