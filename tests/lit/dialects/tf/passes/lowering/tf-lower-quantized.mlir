// RUN: tfx-opt %s -tf-lower-quantized --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @signed(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x!tf_type.qint8>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<0.0313725509> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<1.280000e+02> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_2:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_0]]) <{Truncate = false}> : (tensor<4x!tf_type.qint8>) -> tensor<4xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[CAST]], %[[CONST_1]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = "tf.Mul"(%[[ADD_V2]], %[[CONST]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[ADD_V2_1:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[MUL]], %[[CONST_2]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[ADD_V2_1]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @signed(%x: tensor<4x!tf_type.qint8>) -> tensor<4xf32> {
  %low = "tf.Const"() {value = dense<-2.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %result = "tf.Dequantize"(%x, %low, %high) : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %result : tensor<4xf32>
}

// CHECK-LABEL: func.func @sixteen_bits(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x!tf_type.quint16>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<1.22072175E-4> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_0]]) <{Truncate = false}> : (tensor<4x!tf_type.quint16>) -> tensor<4xf32>
// CHECK-NEXT: %[[MUL:[-a-zA-Z0-9_.]+]] = "tf.Mul"(%[[CAST]], %[[CONST]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: %[[ADD_V2:[-a-zA-Z0-9_.]+]] = "tf.AddV2"(%[[MUL]], %[[CONST_1]]) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[ADD_V2]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @sixteen_bits(%x: tensor<4x!tf_type.quint16>) -> tensor<4xf32> {
  %low = "tf.Const"() {value = dense<-2.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %result = "tf.Dequantize"(%x, %low, %high) : (tensor<4x!tf_type.quint16>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %result : tensor<4xf32>
}

// CHECK-LABEL: func.func @other_mode_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<4x!tf_type.qint8>) -> tensor<4xf32> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<-2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[CONST_1:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<6.000000e+00> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT: %[[DEQUANTIZE:[-a-zA-Z0-9_.]+]] = "tf.Dequantize"(%[[ARG_0]], %[[CONST]], %[[CONST_1]]) <{mode = "SCALED"}> : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[DEQUANTIZE]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @other_mode_stays(%x: tensor<4x!tf_type.qint8>) -> tensor<4xf32> {
  %low = "tf.Const"() {value = dense<-2.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %result = "tf.Dequantize"(%x, %low, %high) {mode = "SCALED"} : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %result : tensor<4xf32>
}
