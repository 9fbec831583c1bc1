// RUN: tfx-opt %s -hlo-pad-selections --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @coordinates
// CHECK-NOT: tensor<?
func.func @coordinates(%mask: tensor<3x4xi1>, %x: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<2xi64>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %places = "tf.Where"(%mask) : (tensor<3x4xi1>) -> tensor<?x2xi64>
  %shape = "tf.Shape"(%places) : (tensor<?x2xi64>) -> tensor<2xi64>
  %count = "tf.StridedSlice"(%shape, %zero, %one, %one) : (tensor<2xi64>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi64>
  %halves = "tf.Fill"(%count, %half) : (tensor<1xi64>, tensor<f32>) -> tensor<?xf32>
  %y = "tf.TensorScatterAdd"(%x, %places, %halves) : (tensor<3x4xf32>, tensor<?x2xi64>, tensor<?xf32>) -> tensor<3x4xf32>
  return %y, %shape : tensor<3x4xf32>, tensor<2xi64>
}

// One branch gives a single row, which is broadcast.
// CHECK-LABEL: func.func @branches
// CHECK-NOT: tensor<?
func.func @branches(%choice: tensor<i1>, %mask: tensor<5xi1>, %x: tensor<5x3xf32>, %row: tensor<1x3xf32>) -> (tensor<5x3xf32>, tensor<5xf32>, tensor<3xf32>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %five = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %places = "tf.Where"(%mask) : (tensor<5xi1>) -> tensor<?x1xi64>
  %rows = "tf.Squeeze"(%places) {squeeze_dims = [-1]} : (tensor<?x1xi64>) -> tensor<?xi64>
  %chosen = "tf.GatherV2"(%x, %rows, %zero) : (tensor<5x3xf32>, tensor<?xi64>, tensor<i32>) -> tensor<?x3xf32>
  %factor = "tf.IfRegion"(%choice) ({
    "tf.Yield"(%row) : (tensor<1x3xf32>) -> ()
  }, {
    "tf.Yield"(%chosen) : (tensor<?x3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<?x3xf32>
  %product = "tf.Mul"(%factor, %chosen) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %column = "tf.ExpandDims"(%rows, %one) : (tensor<?xi64>, tensor<i32>) -> tensor<?x1xi64>
  %less = "tf.TensorScatterSub"(%x, %column, %product) : (tensor<5x3xf32>, tensor<?x1xi64>, tensor<?x3xf32>) -> tensor<5x3xf32>
  %across = "tf.Sum"(%product, %one) : (tensor<?x3xf32>, tensor<i32>) -> tensor<?xf32>
  %dense = "tf.UnsortedSegmentSum"(%across, %rows, %five) : (tensor<?xf32>, tensor<?xi64>, tensor<i32>) -> tensor<5xf32>
  %down = "tf.Sum"(%product, %zero) : (tensor<?x3xf32>, tensor<i32>) -> tensor<3xf32>
  return %less, %dense, %down : tensor<5x3xf32>, tensor<5xf32>, tensor<3xf32>
}

// CHECK-LABEL: func.func @returned
// CHECK-NEXT: "tf.Where"
func.func @returned(%mask: tensor<5xi1>) -> tensor<?x1xi64> {
  %places = "tf.Where"(%mask) : (tensor<5xi1>) -> tensor<?x1xi64>
  return %places : tensor<?x1xi64>
}

// CHECK-LABEL: func.func @counted_by_another_op
// CHECK-NEXT: "tf.Where"
func.func @counted_by_another_op(%mask: tensor<5xi1>) -> tensor<i32> {
  %places = "tf.Where"(%mask) : (tensor<5xi1>) -> tensor<?x1xi64>
  %size = "tf.Size"(%places) : (tensor<?x1xi64>) -> tensor<i32>
  return %size : tensor<i32>
}
