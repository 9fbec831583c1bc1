// RUN: tfx-opt %s -tfl-prepare-tf --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-prepare-tf='unfold_batchmatmul=false allow-bf16-and-f16-type-legalization' --safe --check-semantics | FileCheck %s --check-prefix=OTHER

// CHECK-LABEL: @grouped_with_explicit_padding
// CHECK: "tf.Pad"
// CHECK: "tfl.conv_2d"{{.*}}dilation_h_factor = 2 {{.*}}padding = "VALID", stride_h = 1 : i32, stride_w = 3 {{.*}}tensor<6x2x3x2xf32>, tensor<6xf32>)
func.func @grouped_with_explicit_padding(%x: tensor<2x7x9x4xf32>, %w: tensor<2x3x2x6xf32>) -> tensor<2x8x4x6xf32> {
  %y = "tf.Conv2D"(%x, %w) {dilations = [1, 2, 1, 1], explicit_paddings = [0, 0, 1, 2, 3, 0, 0, 0], padding = "EXPLICIT", strides = [1, 1, 3, 1]} : (tensor<2x7x9x4xf32>, tensor<2x3x2x6xf32>) -> tensor<2x8x4x6xf32>
  return %y : tensor<2x8x4x6xf32>
}

// CHECK-LABEL: @depthwise
// CHECK: "tfl.depthwise_conv_2d"{{.*}}depth_multiplier = 2 {{.*}}padding = "SAME"{{.*}}tensor<1x2x3x6xf32>, tensor<6xf32>)
func.func @depthwise(%x: tensor<?x5x6x3xf32>, %w: tensor<2x3x3x2xf32>) -> tensor<?x3x3x6xf32> {
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 2, 2, 1]} : (tensor<?x5x6x3xf32>, tensor<2x3x3x2xf32>) -> tensor<?x3x3x6xf32>
  return %y : tensor<?x3x3x6xf32>
}

// CHECK-LABEL: @channels_first_stays
// CHECK-NEXT: "tf.Conv2D"
func.func @channels_first_stays(%x: tensor<1x2x4x4xf32>, %w: tensor<1x1x2x3xf32>) -> tensor<1x3x4x4xf32> {
  %y = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x4xf32>, tensor<1x1x2x3xf32>) -> tensor<1x3x4x4xf32>
  return %y : tensor<1x3x4x4xf32>
}

// CHECK-LABEL: @halves
// CHECK-NEXT: "tf.Conv2D"
// OTHER-LABEL: @halves
// OTHER: "tfl.conv_2d"
func.func @halves(%x: tensor<1x4x4x2xf16>, %w: tensor<1x1x2x3xf16>) -> tensor<1x4x4x3xf16> {
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x4x2xf16>, tensor<1x1x2x3xf16>) -> tensor<1x4x4x3xf16>
  return %y : tensor<1x4x4x3xf16>
}

// Every axis has the same size, so that only the results can show a scale on the wrong one.
// CHECK-LABEL: @batch_norms
// CHECK-NOT: FusedBatchNorm
// CHECK: "tf.SquaredDifference"
// CHECK-NOT: FusedBatchNorm
// CHECK: return
func.func @batch_norms(%x: tensor<3x3x3x3xf32>, %scale: tensor<3xf32>, %offset: tensor<3xf32>, %mean: tensor<3xf32>) -> (tensor<3x3x3x3xf32>, tensor<3x3x3x3xf32>) {
  %variance = "tf.Const"() {value = dense<[1.0, 2.0, 5.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %a:6 = "tf.FusedBatchNormV3"(%x, %scale, %offset, %mean, %variance) {data_format = "NCHW", epsilon = 0.5 : f32, is_training = false} : (tensor<3x3x3x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<3x3x3x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  %b:5 = "tf.FusedBatchNorm"(%x, %scale, %offset, %mean, %variance) {data_format = "NCHW", is_training = true} : (tensor<3x3x3x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<3x3x3x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>)
  return %a#0, %b#0 : tensor<3x3x3x3xf32>, tensor<3x3x3x3xf32>
}

// CHECK-LABEL: @statistics_are_used
// CHECK-NEXT: "tf.FusedBatchNormV3"
func.func @statistics_are_used(%x: tensor<2x2x2x3xf32>, %v: tensor<3xf32>) -> tensor<3xf32> {
  %a:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %v) {is_training = true} : (tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  return %a#1 : tensor<3xf32>
}

// The weights' other user keeps them as they were.
// CHECK-LABEL: @shared_weights
// CHECK-DAG: %[[OLD:.*]] = arith.constant {{.*}} tensor<2x3xf32>
// CHECK-DAG: %[[NEW:.*]] = arith.constant {{.*}} tensor<3x2xf32>
// CHECK: %[[X:.*]] = "tf.Transpose"(%arg0
// CHECK: "tf.MatMul"(%[[X]], %[[NEW]]) {{.*}}transpose_a = false, transpose_b = true
// CHECK: return %{{.*}}, %[[OLD]]
func.func @shared_weights(%x: tensor<2x4xf32>) -> (tensor<4x3xf32>, tensor<2x3xf32>) {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>} : () -> tensor<2x3xf32>
  %y = "tf.MatMul"(%x, %w) {transpose_a = true} : (tensor<2x4xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %y, %w : tensor<4x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @unrolled
// CHECK-NEXT: %[[NEW:.*]] = arith.constant dense<{{.*}}1.000000e+00, 3.000000e+00
// CHECK-NEXT: %[[FIRST:.*]] = "tf.MatMul"(%arg0, %[[NEW]])
// CHECK-NEXT: "tf.MatMul"(%[[FIRST]], %[[NEW]])
func.func @unrolled(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %a = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %b = "tf.MatMul"(%a, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %b : tensor<1x2xf32>
}

// CHECK-LABEL: @einsum
// CHECK-COUNT-2: "tf.MatMul"
// OTHER-LABEL: @einsum
// OTHER: "tf.BatchMatMulV2"
func.func @einsum(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %z = "tf.Einsum"(%x, %y) {equation = "bik,bjk->bij"} : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  return %z : tensor<2x3x5xf32>
}

// x[None, ..., 1]
// CHECK-LABEL: @slice
// CHECK: "tf.Reshape"{{.*}} -> tensor<1x?x3x4xf32>
// CHECK: "tf.StridedSlice"{{.*}}begin_mask = 7 : i64, ellipsis_mask = 0 : i64, end_mask = 7 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 8
func.func @slice(%x: tensor<?x3x4xf32>) -> tensor<1x?x3xf32> {
  %begin = "tf.Const"() {value = dense<[0, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %end = "tf.Const"() {value = dense<[0, 0, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %steps = "tf.Const"() {value = dense<1> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.StridedSlice"(%x, %begin, %end, %steps) {ellipsis_mask = 2, new_axis_mask = 1, shrink_axis_mask = 4} : (tensor<?x3x4xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1x?x3xf32>
  return %y : tensor<1x?x3xf32>
}

// CHECK-LABEL: @fourier
// CHECK: "tf.RFFT2D"{{.*}} -> tensor<3x1x5xcomplex<f32>>
func.func @fourier(%x: tensor<3x8xf32>) -> tensor<3x5xcomplex<f32>> {
  %length = "tf.Const"() {value = dense<8> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = "tf.RFFT"(%x, %length) : (tensor<3x8xf32>, tensor<1xi32>) -> tensor<3x5xcomplex<f32>>
  return %y : tensor<3x5xcomplex<f32>>
}

// CHECK-LABEL: @scatters
// CHECK: "tf.GatherNd"
// CHECK: "tf.TensorScatterUpdate"
// CHECK: "tf.ScatterNd"
func.func @scatters(%x: tensor<4xf32>, %updates: tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %distinct = "tf.Const"() {value = dense<[[3], [1]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %repeated = "tf.Const"() {value = dense<1> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %a = "tf.TensorScatterAdd"(%x, %distinct, %updates) : (tensor<4xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<4xf32>
  %b = "tf.TensorScatterAdd"(%x, %repeated, %updates) : (tensor<4xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @unsigned_sum
// CHECK: "tf.AddV2"{{.*}} -> tensor<2xi32>
func.func @unsigned_sum(%x: tensor<2xui32>) -> tensor<2xui32> {
  %large = "tf.Const"() {value = dense<[2147483647, 4294967295]> : tensor<2xui32>} : () -> tensor<2xui32>
  %y = "tf.AddV2"(%x, %large) : (tensor<2xui32>, tensor<2xui32>) -> tensor<2xui32>
  return %y : tensor<2xui32>
}

// CHECK-LABEL: @transposes
// CHECK-NEXT: arith.constant dense<[0, 2, 1]>
// CHECK-NEXT: "tf.Transpose"(%arg0
// CHECK-NEXT: return
func.func @transposes(%x: tensor<1x2x3xf32>) -> tensor<1x3x2xf32> {
  %order = "tf.Const"() {value = dense<[2, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %shape = "tf.Const"() {value = dense<[1, 3, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %a = "tf.Transpose"(%x, %order) : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<3x2x1xf32>
  %b = "tf.Snapshot"(%a) : (tensor<3x2x1xf32>) -> tensor<3x2x1xf32>
  %c = "tf.Reshape"(%b, %shape) : (tensor<3x2x1xf32>, tensor<3xi32>) -> tensor<1x3x2xf32>
  return %c : tensor<1x3x2xf32>
}

// CHECK-LABEL: @reshape_that_mixes_axes_stays
// CHECK: "tf.Reshape"
func.func @reshape_that_mixes_axes_stays(%x: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %order = "tf.Const"() {value = dense<[2, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %shape = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %a = "tf.Transpose"(%x, %order) : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<3x2x1xf32>
  %b = "tf.Reshape"(%a, %shape) : (tensor<3x2x1xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  return %b : tensor<1x2x3xf32>
}
