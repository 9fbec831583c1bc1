// RUN: tfx-opt %s -quant-replace-cast-hacks-with-tf-xla-ops --check-semantics | FileCheck %s

// CHECK-LABEL: @both_zero_points
// CHECK: "tf.XlaDotV2"(%arg0, %arg1)
// CHECK-NOT: "tf.MatMul"
func.func @both_zero_points(%x: tensor<?x2xi8>, %w: tensor<4x?xi8>) -> tensor<2x4xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<?x2xi8>) -> tensor<?x2xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<?x2xi32>, tensor<i32>) -> tensor<?x2xi32>
  %w_wide = "tf.Cast"(%w) : (tensor<4x?xi8>) -> tensor<4x?xi32>
  %w_zero = "tf.Const"() {value = dense<-7> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w_wide, %w_zero) : (tensor<4x?xi32>, tensor<i32>) -> tensor<4x?xi32>
  %y = "tf.MatMul"(%x_steps, %w_steps) {transpose_a = true, transpose_b = true} : (tensor<?x2xi32>, tensor<4x?xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}

// CHECK-LABEL: @broadcast_batch
// CHECK: "tf.BroadcastTo"
// CHECK: "tf.XlaDotV2"
func.func @broadcast_batch(%x: tensor<?x1x2x3xi8>, %w: tensor<4x3x2xi8>) -> tensor<?x4x2x2xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<?x1x2x3xi8>) -> tensor<?x1x2x3xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<?x1x2x3xi32>, tensor<i32>) -> tensor<?x1x2x3xi32>
  %w_wide = "tf.Cast"(%w) : (tensor<4x3x2xi8>) -> tensor<4x3x2xi32>
  %w_zero = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w_wide, %w_zero) : (tensor<4x3x2xi32>, tensor<i32>) -> tensor<4x3x2xi32>
  %y = "tf.BatchMatMulV2"(%x_steps, %w_steps) : (tensor<?x1x2x3xi32>, tensor<4x3x2xi32>) -> tensor<?x4x2x2xi32>
  return %y : tensor<?x4x2x2xi32>
}

// CHECK-LABEL: @reordered_einsum
// CHECK: "tf.XlaDotV2"
// CHECK: "tf.Transpose"
func.func @reordered_einsum(%x: tensor<2x3x4xi8>, %w: tensor<5x4x2xi8>) -> tensor<5x2x3xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<2x3x4xi8>) -> tensor<2x3x4xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x3x4xi32>
  %w_wide = "tf.Cast"(%w) : (tensor<5x4x2xi8>) -> tensor<5x4x2xi32>
  %w_zero = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w_wide, %w_zero) : (tensor<5x4x2xi32>, tensor<i32>) -> tensor<5x4x2xi32>
  %y = "tf.Einsum"(%x_steps, %w_steps) {equation = "abc,dca->dab"} : (tensor<2x3x4xi32>, tensor<5x4x2xi32>) -> tensor<5x2x3xi32>
  return %y : tensor<5x2x3xi32>
}

// CHECK-LABEL: @padded_with_zero_point
// CHECK: %[[PADDED:.*]] = "tf.PadV2"(%arg0
// CHECK: "tf.XlaConvV2"(%[[PADDED]], %arg1
func.func @padded_with_zero_point(%x: tensor<1x?x4x2xi8>, %w: tensor<3x2x2x3xi8>) -> tensor<1x?x4x3xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<1x?x4x2xi8>) -> tensor<1x?x4x2xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<1x?x4x2xi32>, tensor<i32>) -> tensor<1x?x4x2xi32>
  %w_steps = "tf.Cast"(%w) : (tensor<3x2x2x3xi8>) -> tensor<3x2x2x3xi32>
  %y = "tf.Conv2D"(%x_steps, %w_steps) {padding = "SAME", strides = [1, 2, 1, 1]} : (tensor<1x?x4x2xi32>, tensor<3x2x2x3xi32>) -> tensor<1x?x4x3xi32>
  return %y : tensor<1x?x4x3xi32>
}

// CHECK-LABEL: @filter_with_zero_point
// CHECK-NOT: Xla
func.func @filter_with_zero_point(%x: tensor<1x4x4x2xi8>, %w: tensor<3x2x2x3xi8>) -> tensor<1x2x4x3xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<1x4x4x2xi8>) -> tensor<1x4x4x2xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<1x4x4x2xi32>, tensor<i32>) -> tensor<1x4x4x2xi32>
  %w_wide = "tf.Cast"(%w) : (tensor<3x2x2x3xi8>) -> tensor<3x2x2x3xi32>
  %w_zero = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w_wide, %w_zero) : (tensor<3x2x2x3xi32>, tensor<i32>) -> tensor<3x2x2x3xi32>
  %y = "tf.Conv2D"(%x_steps, %w_steps) {padding = "SAME", strides = [1, 2, 1, 1]} : (tensor<1x4x4x2xi32>, tensor<3x2x2x3xi32>) -> tensor<1x2x4x3xi32>
  return %y : tensor<1x2x4x3xi32>
}

// CHECK-LABEL: @zero_point_beyond_int8
// CHECK-NOT: Xla
func.func @zero_point_beyond_int8(%x: tensor<1x4x4x2xi8>, %w: tensor<3x2x2x3xi8>) -> tensor<1x2x4x3xi32> {
  %x_zero = "tf.Const"() {value = dense<200> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<1x4x4x2xi8>) -> tensor<1x4x4x2xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<1x4x4x2xi32>, tensor<i32>) -> tensor<1x4x4x2xi32>
  %w_steps = "tf.Cast"(%w) : (tensor<3x2x2x3xi8>) -> tensor<3x2x2x3xi32>
  %y = "tf.Conv2D"(%x_steps, %w_steps) {padding = "SAME", strides = [1, 2, 1, 1]} : (tensor<1x4x4x2xi32>, tensor<3x2x2x3xi32>) -> tensor<1x2x4x3xi32>
  return %y : tensor<1x2x4x3xi32>
}

// CHECK-LABEL: @wider_input
// CHECK-NOT: Xla
func.func @wider_input(%x: tensor<2x3xi16>, %w: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<2x3xi16>) -> tensor<2x3xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %w_steps = "tf.Cast"(%w) : (tensor<3x4xi8>) -> tensor<3x4xi32>
  %y = "tf.MatMul"(%x_steps, %w_steps) : (tensor<2x3xi32>, tensor<3x4xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}

// CHECK-LABEL: @summed_alone
// CHECK-NOT: Xla
func.func @summed_alone(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>) -> tensor<4xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %w_steps = "tf.Cast"(%w) : (tensor<3x4xi8>) -> tensor<3x4xi32>
  %y = "tf.Einsum"(%x_steps, %w_steps) {equation = "ab,bc->c"} : (tensor<2x3xi32>, tensor<3x4xi32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
