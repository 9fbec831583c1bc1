// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!s = tensor<f32>
!v = tensor<3xf32>
!c = tensor<3xcomplex<f32>>

// CHECK-LABEL: func @identities
// CHECK-NEXT: return %arg0
func.func @identities(%x: !v) -> !v {
  %zero = "tf.Const"() {value = dense<0.0> : !s} : () -> !s
  %one = "tf.Const"() {value = dense<1.0> : !v} : () -> !v
  %a = "tf.Add"(%zero, %x) : (!s, !v) -> !v
  %b = "tf.RealDiv"(%a, %one) : (!v, !v) -> !v
  %c = "tf.Pow"(%b, %one) : (!v, !v) -> !v
  %d = "tf.Neg"(%c) : (!v) -> !v
  %e = "tf.Neg"(%d) : (!v) -> !v
  return %e : !v
}

// CHECK-LABEL: func @keeps_device_and_underscored
// CHECK-NEXT: "tf.SquaredDifference"(%arg1, %arg0) {_group = "g", device = "/CPU:1"} :
func.func @keeps_device_and_underscored(%x: !v, %y: !v) -> !v {
  %minus = "tf.Neg"(%x) : (!v) -> !v
  %sum = "tf.AddV2"(%minus, %y) : (!v, !v) -> !v
  %square = "tf.Square"(%sum) {T = f32, _group = "g", device = "/CPU:1"} : (!v) -> !v
  return %square : !v
}

// CHECK-LABEL: func @complex_square
// CHECK: "tf.Square"
func.func @complex_square(%x: !c, %y: !c) -> !c {
  %difference = "tf.Sub"(%x, %y) : (!c, !c) -> !c
  %square = "tf.Square"(%difference) : (!c) -> !c
  return %square : !c
}

// A constant that may widen its partner has work to do.
// CHECK-LABEL: func @constants_that_broadcast
// CHECK: %[[ZEROS:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<3xf32>}>
// CHECK: %[[MAX:.*]] = "tf.Maximum"(%arg0,
// CHECK: %[[POW:.*]] = "tf.Pow"(%arg0,
// CHECK: %[[OPEN:.*]] = "tf.MulNoNan"(%arg0,
// CHECK: return %[[MAX]], %[[POW]], %[[OPEN]], %[[ZEROS]]
func.func @constants_that_broadcast(%x: tensor<?xf32>, %y: !v) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, !v) {
  %zeros = "tf.Const"() {value = dense<0.0> : !v} : () -> !v
  %ones = "tf.Const"() {value = dense<1.0> : !v} : () -> !v
  %zero = "tf.Const"() {value = dense<0.0> : !s} : () -> !s
  %max = "tf.Maximum"(%x, %zeros) : (tensor<?xf32>, !v) -> tensor<?xf32>
  %pow = "tf.Pow"(%x, %ones) : (tensor<?xf32>, !v) -> tensor<?xf32>
  %open = "tf.MulNoNan"(%x, %zero) : (tensor<?xf32>, !s) -> tensor<?xf32>
  %known = "tf.DivNoNan"(%y, %zero) : (!v, !s) -> !v
  return %max, %pow, %open, %known : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, !v
}

// CHECK-LABEL: func @divisors
// CHECK-DAG: %[[EIGHTH:.*]] = "tf.Const"() <{value = dense<1.250000e-01>
// CHECK: "tf.Mul"(%arg0, %[[EIGHTH]])
// CHECK-NEXT: "tf.RealDiv"(%arg0,
func.func @divisors(%x: !v) -> (!v, !v) {
  %eight = "tf.Const"() {value = dense<8.0> : !s} : () -> !s
  %huge = "tf.Const"() {value = dense<3.0e+38> : !s} : () -> !s
  %a = "tf.RealDiv"(%x, %eight) : (!v, !s) -> !v
  %b = "tf.RealDiv"(%x, %huge) : (!v, !s) -> !v
  return %a, %b : !v, !v
}

// CHECK-LABEL: func @clipping
// CHECK-NEXT: %[[CLIPPED:.*]] = "tf.Relu6"(%arg0)
// CHECK-NEXT: %[[LOG:.*]] = "tf.Log1p"(%[[CLIPPED]])
// CHECK-NEXT: return %[[LOG]]
func.func @clipping(%x: !v) -> !v {
  %zero = "tf.Const"() {value = dense<0.0> : !s} : () -> !s
  %one = "tf.Const"() {value = dense<1.0> : !s} : () -> !s
  %six = "tf.Const"() {value = dense<6.0> : !s} : () -> !s
  %low = "tf.Minimum"(%x, %six) : (!v, !s) -> !v
  %high = "tf.Maximum"(%low, %zero) : (!v, !s) -> !v
  %plus = "tf.AddV2"(%one, %high) : (!s, !v) -> !v
  %log = "tf.Log"(%plus) : (!v) -> !v
  return %log : !v
}

// Part z is not 0 - z.
// CHECK-LABEL: func @plain_part_of_concat
// CHECK-COUNT-2: "tf.Sub"(%arg0, %arg1)
// CHECK-NEXT: "tf.ConcatV2"
// CHECK-NEXT: return
func.func @plain_part_of_concat(%a: !s, %z: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %p = "tf.Sub"(%a, %z) : (!s, tensor<2x1xf32>) -> tensor<2x1xf32>
  %q = "tf.Sub"(%a, %z) : (!s, tensor<2x1xf32>) -> tensor<2x1xf32>
  %all = "tf.ConcatV2"(%p, %q, %z, %axis) : (tensor<2x1xf32>, tensor<2x1xf32>, tensor<2x1xf32>, tensor<i32>) -> tensor<2x3xf32>
  return %all : tensor<2x3xf32>
}
