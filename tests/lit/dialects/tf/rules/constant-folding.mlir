// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!i = tensor<i32>
!one = tensor<1xi32>

// CHECK-LABEL: func @shape_as_value
// CHECK-NEXT: %[[AREA:.*]] = "tf.Const"() <{value = dense<35> : tensor<i32>}>
// CHECK-NEXT: return %[[AREA]]
func.func @shape_as_value(%x: tensor<?x5x7xf32>) -> !i {
  %1 = "tf.Const"() {value = dense<1> : !one} : () -> !one
  %0 = "tf.Const"() {value = dense<0> : !one} : () -> !one
  %shape = "tf.Shape"(%x) : (tensor<?x5x7xf32>) -> tensor<3xi32>
  %tail = "tf.StridedSlice"(%shape, %1, %0, %1) {end_mask = 1} : (tensor<3xi32>, !one, !one, !one) -> tensor<2xi32>
  %area = "tf.Prod"(%tail, %0) : (tensor<2xi32>, !one) -> !i
  return %area : !i
}

// CHECK-LABEL: func @size_overflows
// CHECK-NEXT: "tf.Size"
func.func @size_overflows(%x: tensor<65536x65536xi8>) -> !i {
  %size = "tf.Size"(%x) : (tensor<65536x65536xi8>) -> !i
  return %size : !i
}

// CHECK-LABEL: func @kernel_fails
// CHECK: "tf.FloorDiv"
func.func @kernel_fails() -> !i {
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %quotient = "tf.FloorDiv"(%zero, %zero) : (!i, !i) -> !i
  return %quotient : !i
}

// CHECK-LABEL: func @result_sizes
// CHECK-DAG: dense<9> : tensor<100000x100000xi32>
// CHECK: "tf.Tile"({{.*}} -> tensor<4000xi32>
// CHECK: "tf.Range"
func.func @result_sizes() -> (tensor<*xi32>, tensor<4000xi32>, tensor<?xi32>) {
  %nine = "tf.Const"() {value = dense<9> : !i} : () -> !i
  %far = "tf.Const"() {value = dense<2000000000> : !i} : () -> !i
  %huge = "tf.Const"() {value = dense<100000> : tensor<2xi32>} : () -> tensor<2xi32>
  %pair = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %times = "tf.Const"() {value = dense<2000> : !one} : () -> !one
  %splat = "tf.Fill"(%huge, %nine) : (tensor<2xi32>, !i) -> tensor<*xi32>
  %tiled = "tf.Tile"(%pair, %times) : (tensor<2xi32>, !one) -> tensor<4000xi32>
  %range = "tf.Range"(%nine, %far, %nine) : (!i, !i, !i) -> tensor<?xi32>
  return %splat, %tiled, %range : tensor<*xi32>, tensor<4000xi32>, tensor<?xi32>
}

// CHECK-LABEL: func @negative_zero
// CHECK-NEXT: dense<0xFF800000>
func.func @negative_zero() -> tensor<f32> {
  %zero = "tf.Const"() {value = dense<-0.0> : tensor<f32>} : () -> tensor<f32>
  %infinity = "tf.Reciprocal"(%zero) : (tensor<f32>) -> tensor<f32>
  return %infinity : tensor<f32>
}

// CHECK-LABEL: func @numbers_in_strings
// CHECK-DAG: dense<[-1.500000e+00, 2.000000e+01]> : tensor<2xf32>
// CHECK: "tf.StringToNumber"({{.*}} -> tensor<2xi32>
func.func @numbers_in_strings() -> (tensor<2xf32>, tensor<2xi32>) {
  %text = "tf.Const"() {value = dense<["-1.5", " 2e1"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  %floats = "tf.StringToNumber"(%text) : (tensor<2x!tf_type.string>) -> tensor<2xf32>
  %ints = "tf.StringToNumber"(%text) : (tensor<2x!tf_type.string>) -> tensor<2xi32>
  return %floats, %ints : tensor<2xf32>, tensor<2xi32>
}

// CHECK-LABEL: func @may_be_empty
// CHECK-NEXT: "tf.ToBool"
func.func @may_be_empty(%x: tensor<?xf32>) -> tensor<i1> {
  %truth = "tf.ToBool"(%x) : (tensor<?xf32>) -> tensor<i1>
  return %truth : tensor<i1>
}
