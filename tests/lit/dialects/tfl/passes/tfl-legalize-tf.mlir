// RUN: tfx-opt %s -tfl-legalize-tf -tfl-runtime-verify --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-legalize-tf='run-tfl-runtime-verification=false preserve-assert-op=true' 2>&1 | FileCheck %s --check-prefix=LOOSE

// LOOSE: warning: this Softplus becomes log(exp(x) + 1)

// CHECK-LABEL: func.func @large_softplus(
// CHECK: "tfl.minimum"
// CHECK: "tfl.maximum"
func.func @large_softplus() -> tensor<4xf32> {
  %x = "tf.Const"() {value = dense<[-3.0, 19.0, 200.0, 0x7FC00000]> : tensor<4xf32>} : () -> tensor<4xf32>
  %y = "tf.Softplus"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func private @assertion(
// CHECK-NEXT: return
// LOOSE-LABEL: func.func private @assertion(
// LOOSE-NEXT: "tf.Assert"
func.func private @assertion(%holds: tensor<i1>) {
  "tf.Assert"(%holds, %holds) : (tensor<i1>, tensor<i1>) -> ()
  return
}

// No part of a formula is built unless all of it can be.
// CHECK-LABEL: func.func @doubles(
// CHECK-NEXT: "tf.Tan"(%arg0)
// CHECK-NEXT: return
// LOOSE-LABEL: func.func @doubles(
// LOOSE: "tfl.sin"
func.func @doubles(%x: tensor<2xf64>) -> tensor<2xf64> {
  %y = "tf.Tan"(%x) : (tensor<2xf64>) -> tensor<2xf64>
  return %y : tensor<2xf64>
}

// CHECK-LABEL: func.func @bytes(
// CHECK-NEXT: "tfl.cast"(%arg0) : (tensor<9xui8>) -> tensor<9xi32>
// CHECK-NEXT: "tfl.cast"(%arg1)
// CHECK-NEXT: tfl.sub
// CHECK-NEXT: (tensor<9xi32>) -> tensor<9xui8>
func.func @bytes(%x: tensor<9xui8>, %y: tensor<9xui8>) -> tensor<9xui8> {
  %z = "tf.Sub"(%x, %y) : (tensor<9xui8>, tensor<9xui8>) -> tensor<9xui8>
  return %z : tensor<9xui8>
}

// CHECK-LABEL: func.func @wide_broadcast(
// CHECK: %[[SHAPE:.*]] = "tfl.broadcast_args"
// CHECK-NEXT: "tfl.broadcast_to"(%arg0, %[[SHAPE]])
// CHECK-NEXT: "tfl.broadcast_to"(%arg1, %[[SHAPE]])
// CHECK-NEXT: tfl.logical_or
func.func @wide_broadcast(%x: tensor<?x1x2x1x2xi1>, %y: tensor<3x1xi1>) -> tensor<?x1x2x3x2xi1> {
  %z = "tf.LogicalOr"(%x, %y) : (tensor<?x1x2x1x2xi1>, tensor<3x1xi1>) -> tensor<?x1x2x3x2xi1>
  return %z : tensor<?x1x2x3x2xi1>
}

// CHECK-LABEL: func.func @to_the_end(
// CHECK: dense<2147483647> : tensor<1xi32>
// CHECK: "tfl.strided_slice"{{.*}} new_axis_mask = 0 : i32
func.func @to_the_end(%x: tensor<4x2xf32>) -> tensor<3x2xf32> {
  %one = "tf.Const"() {value = dense<1> : tensor<1xi64>} : () -> tensor<1xi64>
  %end = "tf.Const"() {value = dense<9223372036854775807> : tensor<1xi64>} : () -> tensor<1xi64>
  %y = "tf.StridedSlice"(%x, %one, %end, %one) {new_axis_mask = 2} : (tensor<4x2xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @to_the_end_of_one_axis(
// CHECK: "tfl.minimum"
// CHECK: "tfl.strided_slice"
func.func @to_the_end_of_one_axis(%x: tensor<4x3xf32>, %rows: tensor<i64>) -> tensor<?x?xf32> {
  %ones = "tf.Const"() {value = dense<1> : tensor<2xi64>} : () -> tensor<2xi64>
  %all = "tf.Const"() {value = dense<9223372036854775807> : tensor<i64>} : () -> tensor<i64>
  %end = "tf.Pack"(%rows, %all) : (tensor<i64>, tensor<i64>) -> tensor<2xi64>
  %y = "tf.StridedSlice"(%x, %ones, %end, %ones) : (tensor<4x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @axes_apart(
// CHECK: dense<[0, 1]>
// CHECK-NEXT: "tfl.reverse_v2"
// CHECK-NEXT: dense<3>
// CHECK-NEXT: "tfl.reverse_v2"
func.func @axes_apart(%x: tensor<2x3x2x2xf32>) -> tensor<2x3x2x2xf32> {
  %axes = "tf.Const"() {value = dense<[-1, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.ReverseV2"(%x, %axes) : (tensor<2x3x2x2xf32>, tensor<3xi32>) -> tensor<2x3x2x2xf32>
  return %y : tensor<2x3x2x2xf32>
}

// CHECK-LABEL: func.func @volume(
// CHECK: "tfl.average_pool_2d"{{.*}} -> tensor<?x2x3x2xf32>
// CHECK: "tfl.average_pool_2d"{{.*}} -> tensor<?x3x6x2xf32>
func.func @volume(%x: tensor<?x2x5x4x3xf32>) -> tensor<?x2x3x2x3xf32> {
  %y = "tf.AvgPool3D"(%x) {ksize = [1, 1, 2, 3, 2], strides = [1, 1, 2, 2, 1], padding = "SAME", data_format = "NCDHW"} : (tensor<?x2x5x4x3xf32>) -> tensor<?x2x3x2x3xf32>
  return %y : tensor<?x2x3x2x3xf32>
}

// CHECK-LABEL: func.func @few_levels(
// CHECK-NOT: tfl.quantize
// CHECK: "tfl.floor"
func.func @few_levels(%x: tensor<9xf32>) -> tensor<9xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 2.0 : f32, num_bits = 3} : (tensor<9xf32>) -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @less_exact(
// CHECK-NEXT: "tfl.cast"(%arg0) : (tensor<2xf32>) -> tensor<?xf32>
func.func @less_exact(%x: tensor<2xf32>) -> tensor<?xf32> {
  %y = "tf.StopGradient"(%x) : (tensor<2xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @large_mish(
// CHECK-NOT: "tfl.minimum"
// CHECK: "tfl.tanh"
func.func @large_mish() -> tensor<3xf32> {
  %x = "tf.Const"() {value = dense<[-3.0, 19.0, 200.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %soft = "tf.Softplus"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %y = "tf.Tanh"(%soft) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @variance_of_groups(
// CHECK-NEXT: tfl.sub
// CHECK-NEXT: "tfl.square"
func.func @variance_of_groups(%x: tensor<2x3x3x2x2xf32>, %mean: tensor<2x1x1x2x1xf32>) -> tensor<2x3x3x2x2xf32> {
  %y = "tf.SquaredDifference"(%x, %mean) : (tensor<2x3x3x2x2xf32>, tensor<2x1x1x2x1xf32>) -> tensor<2x3x3x2x2xf32>
  return %y : tensor<2x3x3x2x2xf32>
}

// TFLite's kernel would pad the depth as it does the height.
// CHECK-LABEL: func.func @transposed_volume_with_uneven_padding(
// CHECK: "tfl.conv_3d_transpose"{{.*}}padding = "VALID"
// CHECK: "tfl.slice"
func.func @transposed_volume_with_uneven_padding(%filter: tensor<3x1x4x2x3xf32>, %x: tensor<2x4x2x3x3xf32>) -> tensor<2x4x3x6x2xf32> {
  %sizes = "tf.Const"() {value = dense<[2, 4, 3, 6, 2]> : tensor<5xi32>} : () -> tensor<5xi32>
  %y = "tf.Conv3DBackpropInputV2"(%sizes, %filter, %x) {padding = "SAME", strides = [1, 1, 2, 2, 1]} : (tensor<5xi32>, tensor<3x1x4x2x3xf32>, tensor<2x4x2x3x3xf32>) -> tensor<2x4x3x6x2xf32>
  return %y : tensor<2x4x3x6x2xf32>
}

// CHECK-LABEL: func.func @dense_layer_of_six_axes(
// CHECK: "tfl.fully_connected"{{.*}}keep_num_dims = true
func.func @dense_layer_of_six_axes(%x: tensor<?x2x1x2x3x4xf32>, %weights: tensor<4x3xf32>) -> tensor<?x2x1x2x3x3xf32> {
  %y = "tf.BatchMatMulV2"(%x, %weights) : (tensor<?x2x1x2x3x4xf32>, tensor<4x3xf32>) -> tensor<?x2x1x2x3x3xf32>
  return %y : tensor<?x2x1x2x3x3xf32>
}

// CHECK-LABEL: func.func @whole_slice_of_six_axes(
// CHECK-NOT: slice
// CHECK: return %arg0
func.func @whole_slice_of_six_axes(%x: tensor<1x2x1x2x1x2xf32>) -> tensor<1x2x1x2x1x2xf32> {
  %begin = "tf.Const"() {value = dense<0> : tensor<6xi32>} : () -> tensor<6xi32>
  %size = "tf.Const"() {value = dense<[1, -1, 1, 2, 1, -1]> : tensor<6xi32>} : () -> tensor<6xi32>
  %y = "tf.Slice"(%x, %begin, %size) : (tensor<1x2x1x2x1x2xf32>, tensor<6xi32>, tensor<6xi32>) -> tensor<1x2x1x2x1x2xf32>
  return %y : tensor<1x2x1x2x1x2xf32>
}

// CHECK-LABEL: func.func @product_without_terms(
// CHECK-NOT: tfl.fully_connected
// CHECK: tfl.mul
func.func @product_without_terms(%x: tensor<?x0xf32>, %w: tensor<3x0xf32>) -> tensor<?x3xf32> {
  %y = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<?x0xf32>, tensor<3x0xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
