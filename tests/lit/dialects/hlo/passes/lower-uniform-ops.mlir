// RUN: tfx-opt %s -split-input-file -verify-diagnostics -convert-tf-quant-types -quant-convert-tf-quant-ops-to-mhlo=to-integers -verify-quant-legalization --safe --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: "tf.
// CHECK: return
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %scale = "tf.Const"() {value = dense<0.37> : tensor<f32>} : () -> tensor<f32>
  %zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.UniformQuantize"(%x, %scale, %zero) {quantization_axis = -1 : i64, quantization_max_val = 127 : i64, quantization_min_val = -128 : i64} : (tensor<4xf32>, tensor<f32>, tensor<i32>) -> tensor<4x!tf_type.qint8>
  %1 = "tf.UniformDequantize"(%0, %scale, %zero) {quantization_axis = -1 : i64, quantization_max_val = 127 : i64, quantization_min_val = -128 : i64} : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// Each image is rounded to its own levels, as on the CPU.
// CHECK-LABEL: func @hybrid
// CHECK: stablehlo.floor
// CHECK: stablehlo.convolution{{.*}}pad = {{..}}0, 1]]
func.func @hybrid(%x: tensor<?x2x6xf32>) -> tensor<?x2x3xf32> {
  %integers = "tf.Const"() {value = dense<[[[1, -20, 3], [40, 5, -6]], [[7, 80, 9], [-10, 11, 120]]]> : tensor<2x2x3xi8>} : () -> tensor<2x2x3xi8>
  %scales = "tf.Const"() {value = dense<[0.01, 0.02]> : tensor<2xf32>} : () -> tensor<2xf32>
  %zeros = "tf.Const"() {value = dense<[0, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %w = "tf.Cast"(%integers) : (tensor<2x2x3xi8>) -> tensor<2x2x3x!tf_type.qint8>
  %0 = "tf.UniformQuantizedConvolutionHybrid"(%x, %w, %scales, %zeros) {padding = "SAME", rhs_quantization_axis = 0 : i64, rhs_quantization_max_val = 127 : i64, rhs_quantization_min_val = -128 : i64, window_strides = [2]} : (tensor<?x2x6xf32>, tensor<2x2x3x!tf_type.qint8>, tensor<2xf32>, tensor<2xi32>) -> tensor<?x2x3xf32>
  return %0 : tensor<?x2x3xf32>
}

// CHECK-LABEL: func @moved(%arg0: tensor<4xui8>) -> tensor<4xui8>
// CHECK-NEXT: "tf.Identity"(%arg0) : (tensor<4xui8>) -> tensor<4xui8>
func.func @moved(%x: tensor<4x!tf_type.quint8>) -> tensor<4x!tf_type.quint8> {
  %0 = "tf.Identity"(%x) : (tensor<4x!tf_type.quint8>) -> tensor<4x!tf_type.quint8>
  return %0 : tensor<4x!tf_type.quint8>
}

// -----

func.func @computed_scale(%x: tensor<4x!tf_type.qint8>, %scale: tensor<f32>, %zero: tensor<i32>) -> tensor<4xf32> {
  // expected-error@+1 {{its 'scales' must be constant}}
  %0 = "tf.UniformDequantize"(%x, %scale, %zero) {quantization_axis = -1 : i64, quantization_max_val = 127 : i64, quantization_min_val = -128 : i64} : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// This op needs its type, so that stays.
func.func @older_op(%x: tensor<4x!tf_type.qint8>, %limit: tensor<f32>) -> tensor<4xf32> {
  // expected-error@+1 {{'tf.Cast' op is illegal as it is a UQ op or contains uq/qint types}}
  %0 = "tf.Dequantize"(%x, %limit, %limit) : (tensor<4x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
