// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s
// RUN: tfx-opt %s --xla-legalize-tf --check-semantics > /dev/null
// RUN: tfx-opt %s --xla-legalize-tf=legalize-chlo=false --check-semantics | FileCheck %s --check-prefix=TF

// CHECK-LABEL: func @pack(
// CHECK: dynamic_reshape
// CHECK: stablehlo.concatenate
func.func @pack(%x: tensor<?x2xf32>, %y: tensor<?x2xf32>) -> tensor<?x2x2xf32> {
  %0 = "tf.Pack"(%x, %y) {axis = -1 : i64} : (tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2x2xf32>
  return %0 : tensor<?x2x2xf32>
}

// CHECK-LABEL: func @pad(
// CHECK: low = [0, 2], high = [1, 0]
// TF-LABEL: func @pad(
// TF: "mhlo.pad"
func.func @pad(%x: tensor<?x2xf32>) -> tensor<?x4xf32> {
  %c0 = "tf.Const"() {value = dense<[[0, 1], [2, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %0 = "tf.Pad"(%x, %c0) : (tensor<?x2xf32>, tensor<2x2xi32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// CHECK-LABEL: func @roll_by_constants(
// CHECK-NOT: dynamic_slice
// CHECK: stablehlo.concatenate
func.func @roll_by_constants(%x: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %c0 = "tf.Const"() {value = dense<[7, 1, -1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c1 = "tf.Const"() {value = dense<[1, 0, -1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.Roll"(%x, %c0, %c1) : (tensor<2x5xf32>, tensor<3xi32>, tensor<3xi32>) -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}

// CHECK-LABEL: func @roll_by_data(
// CHECK: stablehlo.dynamic_slice
// TF-LABEL: func @roll_by_data(
// TF: "mhlo.dynamic_slice"
func.func @roll_by_data(%x: tensor<2x5xf32>, %y: tensor<i64>) -> tensor<2x5xf32> {
  %c0 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Roll"(%x, %y, %c0) : (tensor<2x5xf32>, tensor<i64>, tensor<i32>) -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}

// CHECK-LABEL: func @roll_a_batch(
// CHECK: stablehlo.dynamic_iota
func.func @roll_a_batch(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %c0 = "tf.Const"() {value = dense<-4> : tensor<i32>} : () -> tensor<i32>
  %c1 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Roll"(%x, %c0, %c1) : (tensor<?x2xf32>, tensor<i32>, tensor<i32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @shape(
// CHECK: get_dimension_size %arg0, dim = 0
// CHECK: stablehlo.convert
// TF-LABEL: func @shape(
// TF: shape.shape_of
// TF: arith.index_cast
func.func @shape(%x: tensor<?x2xf32>) -> tensor<2xi64> {
  %0 = "tf.Shape"(%x) : (tensor<?x2xf32>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @reverse(
// CHECK: dims = [0, 2]
func.func @reverse(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %c0 = "tf.Const"() {value = dense<[-1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.ReverseV2"(%x, %c0) : (tensor<2x3x4xf32>, tensor<2xi32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @diagonal(
// CHECK: stablehlo.iota
// CHECK: stablehlo.reduce
func.func @diagonal(%x: tensor<2x3x2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.DiagPart"(%x) : (tensor<2x3x2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @band(
// TF-LABEL: func @band(
// TF: comparison_direction LE
// TF: "mhlo.gather"
func.func @band(%x: tensor<2x3x4xf32>, %y: tensor<f32>) -> tensor<2x4x3xf32> {
  %c0 = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.MatrixDiagPartV3"(%x, %c0, %y) {align = "LEFT_RIGHT"} : (tensor<2x3x4xf32>, tensor<2xi32>, tensor<f32>) -> tensor<2x4x3xf32>
  return %0 : tensor<2x4x3xf32>
}

// CHECK-LABEL: func @sums_of_those_after(
// CHECK: reduce_window
func.func @sums_of_those_after(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Cumsum"(%x, %c0) {exclusive = true, reverse = true} : (tensor<?x4xf32>, tensor<i32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// CHECK-LABEL: func @products_along_a_batch(
// CHECK: stablehlo.compare LT
// CHECK: applies stablehlo.multiply
func.func @products_along_a_batch(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %c0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Cumprod"(%x, %c0) {exclusive = true} : (tensor<?x2xf32>, tensor<i32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @cut_signal(
// CHECK: real_dynamic_slice
// CHECK: type = RFFT, length = [4, 4]
func.func @cut_signal(%x: tensor<?x5x6xf32>) -> tensor<?x4x3xcomplex<f32>> {
  %c0 = "tf.Const"() {value = dense<[4, 4]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.RFFT2D"(%x, %c0) : (tensor<?x5x6xf32>, tensor<2xi32>) -> tensor<?x4x3xcomplex<f32>>
  return %0 : tensor<?x4x3xcomplex<f32>>
}

// CHECK-LABEL: func @padded_where_data_says(
// CHECK: low = [3], high = [3]
// CHECK: stablehlo.dynamic_slice
func.func @padded_where_data_says(%x: tensor<2xf32>, %is_late: tensor<i1>) -> tensor<5xf32> {
  %late = "tf.Const"() {value = dense<[[2, 1]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %early = "tf.Const"() {value = dense<[[0, 3]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %0 = "tf.SelectV2"(%is_late, %late, %early) : (tensor<i1>, tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x2xi32>
  %1 = "tf.Pad"(%x, %0) : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<5xf32>
  return %1 : tensor<5xf32>
}
