// RUN: tfx-opt %s -test-tf-lower-tf --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @sum(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xf32> {
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[ARG_0]], %[[ARG_1]]) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %[[ADD_V2_1:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[ADD_V2]], %[[ARG_2]]) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[ADD_V2_1]] : tensor<3xf32>
// CHECK-NEXT: }
func.func @sum(%x: tensor<3xf32>, %y: tensor<3xf32>, %z: tensor<3xf32>) -> tensor<3xf32> {
  %result = "tf.AddN"(%x, %y, %z) : (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %result : tensor<3xf32>
}

// TensorFlow cannot run a concatenation of one tensor.
// CHECK-LABEL: func.func @pack_one(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<1x3xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0> : tensor<i64>}> : () -> tensor<i64>
// CHECK-NEXT: %[[EXPAND_DIMS:[-a-zA-Z0-9_.]+]] = "tf.ExpandDims"(%[[ARG_0]], %[[CONST]]) : (tensor<3xf32>, tensor<i64>) -> tensor<1x3xf32>
// CHECK-NEXT: return %[[EXPAND_DIMS]] : tensor<1x3xf32>
// CHECK-NEXT: }
func.func @pack_one(%x: tensor<3xf32>) -> tensor<1x3xf32> {
  %result = "tf.Pack"(%x) : (tensor<3xf32>) -> tensor<1x3xf32>
  return %result : tensor<1x3xf32>
}

// CHECK-LABEL: func.func @softmax(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<2x3xf32>) -> tensor<2x3xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-1> : tensor<1xi64>}> : () -> tensor<1xi64>
// CHECK-NEXT: %[[MAX:[-a-zA-Z0-9_.]+]] = "tf.Max"(%[[ARG_0]], %[[CONST]]) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = "tf.Sub"(%[[ARG_0]], %[[MAX]]) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[EXP:[-a-zA-Z0-9_.]+]] = "tf.Exp"(%[[SUB]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[SUM:[-a-zA-Z0-9_.]+]] = "tf.Sum"(%[[EXP]], %[[CONST]]) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<2x1xf32>
// CHECK-NEXT: %[[DIV:[-a-zA-Z0-9_.]+]] = "tf.Div"(%[[EXP]], %[[SUM]]) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return %[[DIV]] : tensor<2x3xf32>
// CHECK-NEXT: }
func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = "tf.Softmax"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @is_inf(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xi1> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0x7F800000> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[ABS:[-a-zA-Z0-9_.]+]] = "tf.Abs"(%[[ARG_0]]) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %[[EQUAL:[-a-zA-Z0-9_.]+]] = "tf.Equal"(%[[ABS]], %[[CONST]]) <{incompatible_shape_error = true}> : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
// CHECK-NEXT: return %[[EQUAL]] : tensor<3xi1>
// CHECK-NEXT: }
func.func @is_inf(%x: tensor<3xf32>) -> tensor<3xi1> {
  %result = "tf.IsInf"(%x) : (tensor<3xf32>) -> tensor<3xi1>
  return %result : tensor<3xi1>
}

// CHECK-LABEL: func.func @exact_selu_gradient(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<1.05070102> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<1.75809932> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[LESS:[-a-zA-Z0-9_.]+]] = "tf.Less"(%[[ARG_1]], %[[CONST_2]]) : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[ARG_1]], %[[CONST_1]]) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = "tf.Mul"(%[[ARG_0]], %[[ADD_V2]]) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %[[MUL_1:[-a-zA-Z0-9_.]+]] = "tf.Mul"(%[[ARG_0]], %[[CONST]]) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT: %[[SELECT_V2:[-a-zA-Z0-9_.]+]] = "tf.SelectV2"(%[[LESS]], %[[MUL]], %[[MUL_1]]) : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[SELECT_V2]] : tensor<3xf32>
// CHECK-NEXT: }
func.func @exact_selu_gradient(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %result = "tf.SeluGrad"(%x, %y) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %result : tensor<3xf32>
}

// CHECK-LABEL: func.func @expm1_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<3xf32>) -> tensor<3xf32> {
// CHECK-NEXT: %[[EXPM1:[-a-zA-Z0-9_.]+]] = "tf.Expm1"(%[[ARG_0]]) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: return %[[EXPM1]] : tensor<3xf32>
// CHECK-NEXT: }
func.func @expm1_stays(%x: tensor<3xf32>) -> tensor<3xf32> {
  %result = "tf.Expm1"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %result : tensor<3xf32>
}

// Zero lies halfway between two levels, and goes to the upper one.
// CHECK-LABEL: func.func @fake_quantize(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<5xf32>) -> tensor<5xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<5.000000e-01> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-1.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CLIP_BY_VALUE:[-a-zA-Z0-9_.]+]] = "tf.ClipByValue"(%[[ARG_0]], %[[CONST_1]], %[[CONST_2]]) : (tensor<5xf32>, tensor<f32>, tensor<f32>) -> tensor<5xf32>
// CHECK-NEXT: %[[SUB:[-a-zA-Z0-9_.]+]] = "tf.Sub"(%[[CLIP_BY_VALUE]], %[[CONST_1]]) : (tensor<5xf32>, tensor<f32>) -> tensor<5xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[SUB]], %[[CONST]]) : (tensor<5xf32>, tensor<f32>) -> tensor<5xf32>
// CHECK-NEXT: %[[FLOOR:[-a-zA-Z0-9_.]+]] = "tf.Floor"(%[[ADD_V2]]) : (tensor<5xf32>) -> tensor<5xf32>
// CHECK-NEXT: %[[ADD_V2_1:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[FLOOR]], %[[CONST_1]]) : (tensor<5xf32>, tensor<f32>) -> tensor<5xf32>
// CHECK-NEXT: return %[[ADD_V2_1]] : tensor<5xf32>
// CHECK-NEXT: }
func.func @fake_quantize(%x: tensor<5xf32>) -> tensor<5xf32> {
  %result = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -0.5 : f32, max = 2.5 : f32, num_bits = 2} : (tensor<5xf32>) -> tensor<5xf32>
  return %result : tensor<5xf32>
}
