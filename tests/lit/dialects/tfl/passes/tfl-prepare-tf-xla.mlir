// RUN: tfx-opt %s -tfl-prepare-tf | FileCheck %s

// Channels come first in the image and the result, and outputs in the filter.
// CHECK-LABEL: @convolution
// CHECK: %[[IMAGE:.*]] = "tf.Transpose"(%arg0, {{.*}} -> tensor<1x6x8x4xf32>
// CHECK: %[[FILTER:.*]] = "tf.Transpose"(%arg1, {{.*}} -> tensor<10x3x5x2xf32>
// CHECK: "tfl.conv_2d"(%[[IMAGE]], %[[FILTER]], {{.*}}padding = "SAME"{{.*}} -> tensor<1x6x8x10xf32>
// CHECK: "tf.Transpose"{{.*}} -> tensor<1x10x6x8xf32>
// CHECK: "tf.XlaConvV2"
func.func @convolution(%x: tensor<1x4x6x8xf32>, %w: tensor<10x2x3x5xf32>) -> (tensor<1x10x6x8xf32>, tensor<1x10x11x15xf32>) {
  %ones = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %twos = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %padding = "tf.Const"() {value = dense<[[1, 1], [2, 2]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %groups = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.XlaConvV2"(%x, %w, %ones, %padding, %ones, %ones, %groups) {dimension_numbers = "\18\01\32\02\02\03\40\01\50\01\5A\02\02\03\62\02\02\03", precision_config = ""} : (tensor<1x4x6x8xf32>, tensor<10x2x3x5xf32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x10x6x8xf32>
  %spread = "tf.XlaConvV2"(%x, %w, %ones, %padding, %twos, %ones, %groups) {dimension_numbers = "\18\01\32\02\02\03\40\01\50\01\5A\02\02\03\62\02\02\03", precision_config = ""} : (tensor<1x4x6x8xf32>, tensor<10x2x3x5xf32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x10x11x15xf32>
  return %y, %spread : tensor<1x10x6x8xf32>, tensor<1x10x11x15xf32>
}

// Three columns from the sixth would pass the end, so they start at the fifth.
// CHECK-LABEL: @one_slice
// CHECK-DAG: %[[BEGIN:.*]] = arith.constant dense<[2, 4]>
// CHECK-DAG: %[[END:.*]] = arith.constant dense<[3, 7]>
// CHECK: "tf.StridedSlice"(%arg0, %[[BEGIN]], %[[END]], {{.*}}shrink_axis_mask = 1
func.func @one_slice(%x: tensor<5x7xf32>) -> tensor<3xf32> {
  %start = "tf.Const"() {value = dense<[2, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %sizes = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\01\00\12\01\00\1A\02\00\01", indices_are_sorted = false} : (tensor<5x7xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @rows
// CHECK-DAG: %[[LAST:.*]] = arith.constant dense<4> : tensor<i32>
// CHECK: %[[IDS:.*]] = "tf.Minimum"(%{{.*}}, %[[LAST]])
// CHECK: "tf.GatherV2"(%arg0, %[[IDS]]
// CHECK: "tf.XlaGather"
func.func @rows(%x: tensor<5x7xf32>, %ids: tensor<2x1xi32>) -> (tensor<2x7xf32>, tensor<2x3xf32>) {
  %whole = "tf.Const"() {value = dense<[1, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %part = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.XlaGather"(%x, %ids, %whole) {dimension_numbers = "\0A\01\01\12\01\00\1A\01\00\20\01", indices_are_sorted = false} : (tensor<5x7xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x7xf32>
  %b = "tf.XlaGather"(%x, %ids, %part) {dimension_numbers = "\0A\01\01\12\01\00\1A\01\00\20\01", indices_are_sorted = false} : (tensor<5x7xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %a, %b : tensor<2x7xf32>, tensor<2x3xf32>
}
