// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s
// RUN: tfx-opt %s --xla-legalize-tf --check-semantics > /dev/null
// RUN: tfx-opt %s --xla-legalize-tf=legalize-chlo=false --check-semantics | FileCheck %s --check-prefix=TF

// CHECK-LABEL: func @static_broadcast(
// CHECK: broadcast_in_dim %arg0, dims = [0, 1]
// CHECK: broadcast_in_dim %arg1, dims = [1]
// CHECK: stablehlo.multiply
// TF-LABEL: func @static_broadcast(
// TF: chlo.broadcast_multiply %arg0, %arg1 {broadcast_dimensions = array<i64: 1>}
func.func @static_broadcast(%x: tensor<2x1xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Mul"(%x, %y) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// Nothing says that the two batches are equal.
// CHECK-LABEL: func @either_may_be_one(
// CHECK: stablehlo.select
// CHECK: dynamic_broadcast_in_dim %arg0
// CHECK: dynamic_broadcast_in_dim %arg1
func.func @either_may_be_one(%x: tensor<?x3xf32>, %y: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = "tf.Sub"(%x, %y) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// Both terms have the batch of %x, so neither is broadcast.
// CHECK-LABEL: func @residual(
// CHECK-NEXT: stablehlo.dot_general
// CHECK-NEXT: stablehlo.tanh
// CHECK-NEXT: stablehlo.add
// CHECK-NEXT: return
func.func @residual(%x: tensor<?x3xf32>, %w: tensor<3x3xf32>) -> tensor<?x3xf32> {
  %0 = "tf.MatMul"(%x, %w) : (tensor<?x3xf32>, tensor<3x3xf32>) -> tensor<?x3xf32>
  %1 = "tf.Tanh"(%0) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  %2 = "tf.AddV2"(%1, %x) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  return %2 : tensor<?x3xf32>
}

// The sum has one row, though its type does not say so.
// CHECK-LABEL: func @reduced_batch(
// CHECK: dynamic_broadcast_in_dim
// CHECK: stablehlo.subtract
func.func @reduced_batch(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %rows = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Sum"(%x, %rows) {keep_dims = true} : (tensor<?x3xf32>, tensor<i32>) -> tensor<?x3xf32>
  %1 = "tf.Sub"(%x, %0) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// CHECK-LABEL: func @floor_division(
// CHECK: stablehlo.divide
// CHECK: stablehlo.select
func.func @floor_division() -> tensor<2x4xi32> {
  %c0 = "tf.Const"() {value = dense<[7, -7, 6, -1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c1 = "tf.Const"() {value = dense<[[2], [-3]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %0 = "tf.FloorDiv"(%c0, %c1) : (tensor<4xi32>, tensor<2x1xi32>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// CHECK-LABEL: func @floor_remainder(
// CHECK: stablehlo.remainder
// CHECK: stablehlo.select
func.func @floor_remainder(%x: tensor<?x1xf32>) -> tensor<?x2xf32> {
  %c0 = "tf.Const"() {value = dense<[0.3, -0.3]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.FloorMod"(%x, %c0) : (tensor<?x1xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @large_exponent(
// CHECK: stablehlo.power
// CHECK: stablehlo.shift_right_logical
func.func @large_exponent() -> tensor<4xi8> {
  %c0 = "tf.Const"() {value = dense<[2, 3, -1, 0]> : tensor<4xi8>} : () -> tensor<4xi8>
  %c1 = "tf.Const"() {value = dense<[70, 70, 65, 64]> : tensor<4xi8>} : () -> tensor<4xi8>
  %0 = "tf.Pow"(%c0, %c1) : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// CHECK-LABEL: func @shift_in_range(
// CHECK-NOT: clamp
// CHECK: stablehlo.shift_left
func.func @shift_in_range(%x: tensor<3xi32>) -> tensor<3xi32> {
  %c0 = "tf.Const"() {value = dense<[0, 5, 31]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.LeftShift"(%x, %c0) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: func @ordered_limits(
// CHECK: stablehlo.clamp
// TF-LABEL: func @ordered_limits(
// TF: shape.shape_of
// TF: arith.index_cast
// TF: mhlo.clamp
func.func @ordered_limits(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = "tf.Const"() {value = dense<-0.5> : tensor<f32>} : () -> tensor<f32>
  %c1 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.ClipByValue"(%x, %c0, %c1) : (tensor<?xf32>, tensor<f32>, tensor<f32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @truncated_cast(
// CHECK: dense<-65536>
// CHECK: stablehlo.and
// CHECK: stablehlo.convert
func.func @truncated_cast(%x: tensor<8xf32>) -> tensor<8xbf16> {
  %0 = "tf.Cast"(%x) {Truncate = true} : (tensor<8xf32>) -> tensor<8xbf16>
  return %0 : tensor<8xbf16>
}

// CHECK-LABEL: func @complex_to_bool(
// CHECK: stablehlo.compare NE
func.func @complex_to_bool() -> tensor<2xi1> {
  %c0 = "tf.Const"() {value = dense<[(0.0, 1.0), (0.0, 0.0)]> : tensor<2xcomplex<f32>>} : () -> tensor<2xcomplex<f32>>
  %0 = "tf.Cast"(%c0) : (tensor<2xcomplex<f32>>) -> tensor<2xi1>
  return %0 : tensor<2xi1>
}

// CHECK-LABEL: func @never_equal(
// CHECK: stablehlo.constant dense<false>
// TF-LABEL: func @never_equal(
// TF: "tf.Equal"
func.func @never_equal(%x: tensor<2xi32>, %y: tensor<3xi32>) -> tensor<i1> {
  %0 = "tf.Equal"(%x, %y) {incompatible_shape_error = false} : (tensor<2xi32>, tensor<3xi32>) -> tensor<i1>
  return %0 : tensor<i1>
}

// CHECK-LABEL: func @no_nan(
// CHECK: stablehlo.select
func.func @no_nan(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c0 = "tf.Const"() {value = dense<[0.0, 2.0, -0.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0 = "tf.DivNoNan"(%x, %c0) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func @complex_arc_cosine(
// CHECK: stablehlo.atan2
func.func @complex_arc_cosine() -> tensor<6xcomplex<f32>> {
  %c0 = "tf.Const"() {value = dense<[(0.5, 0.25), (-3.0, 0.1), (0.5, 1.0e-30), (1.0e30, -1.0e30), (2.0, 1.0e25), (0.0, -7.0)]> : tensor<6xcomplex<f32>>} : () -> tensor<6xcomplex<f32>>
  %0 = "tf.Acos"(%c0) : (tensor<6xcomplex<f32>>) -> tensor<6xcomplex<f32>>
  return %0 : tensor<6xcomplex<f32>>
}

// CHECK-LABEL: func @softplus(
// CHECK: stablehlo.log_plus_one
func.func @softplus() -> tensor<4xf32> {
  %c0 = "tf.Const"() {value = dense<[-100.0, -20.0, 0.5, 100.0]> : tensor<4xf32>} : () -> tensor<4xf32>
  %0 = "tf.Softplus"(%c0) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @selu_gradient(
// CHECK: stablehlo.select
func.func @selu_gradient(%x: tensor<5xf32>, %y: tensor<5xf32>) -> tensor<5xf32> {
  %0 = "tf.SeluGrad"(%x, %y) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: func @leaky_relu(
// CHECK: dense<1.500000e+00>
// TF-LABEL: func @leaky_relu(
// TF: chlo.constant_like
func.func @leaky_relu(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = "tf.LeakyRelu"(%x) {alpha = 1.5 : f32} : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @bias_of_channels(
// CHECK: dynamic_broadcast_in_dim %arg1, {{.*}} dims = [1]
// TF-LABEL: func @bias_of_channels(
// TF: shape.shape_of %arg0
// TF: shape.to_extent_tensor
func.func @bias_of_channels(%x: tensor<?x3x2x2xf32>, %y: tensor<3xf32>) -> tensor<?x3x2x2xf32> {
  %0 = "tf.BiasAdd"(%x, %y) {data_format = "NCHW"} : (tensor<?x3x2x2xf32>, tensor<3xf32>) -> tensor<?x3x2x2xf32>
  return %0 : tensor<?x3x2x2xf32>
}

// CHECK-LABEL: func @select_rows(
// CHECK: dims = [0]
// CHECK: stablehlo.select
// TF-LABEL: func @select_rows(
// TF: shape.cstr_eq
// TF: shape.assuming 
func.func @select_rows(%x: tensor<?xi1>, %y: tensor<?x2xi32>, %z: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %0 = "tf.Select"(%x, %y, %z) : (tensor<?xi1>, tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}

// CHECK-LABEL: func @deeper_than_its_indices_count(
// CHECK: stablehlo.iota dim = 0 : tensor<300x2xi32>
func.func @deeper_than_its_indices_count(%x: tensor<f32>, %y: tensor<f32>) -> tensor<300x2xf32> {
  %c0 = "tf.Const"() {value = dense<[1, 255]> : tensor<2xui8>} : () -> tensor<2xui8>
  %c1 = "tf.Const"() {value = dense<300> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.OneHot"(%c0, %c1, %x, %y) {axis = 0 : i64} : (tensor<2xui8>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<300x2xf32>
  return %0 : tensor<300x2xf32>
}
