// RUN: tfx-opt %s -quant-quantize-composite-functions --check-semantics | FileCheck %s --check-prefixes=CHECK,TF
// RUN: tfx-opt %s -quant-quantize-composite-functions=target-opset=XLA --check-semantics | FileCheck %s --check-prefixes=CHECK,XLA
// RUN: tfx-opt %s -quant-quantize-composite-functions=target-opset=UNIFORM_QUANTIZED --check-semantics | FileCheck %s --check-prefixes=CHECK,TF,UNIFORM
// RUN: tfx-opt %s -quant-insert-quantized-functions -quant-quantize-composite-functions | tfx-opt | FileCheck %s --check-prefix=LIBRARY

// CHECK-LABEL: @main
// CHECK: f = @quantize_i8
// TF-NEXT: f = @quantized_matmul_fn_0
// TF-NEXT: f = @dequantize_i8
// XLA-NEXT: f = @quantized_matmul_float_output_fn_0
// CHECK-NEXT: return
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantization.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = "tf.PartitionedCall"(%in, %w) {f = @composite_matmul_fn_1, _tfl_quant_trait = "fully_quantizable"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantization.stats"(%product) {layerStats = dense<[-125.0, 130.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @no_range_for_the_result
// CHECK-NOT: quantize
// CHECK: f = @composite_matmul_fn_1
func.func @no_range_for_the_result(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantization.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.PartitionedCall"(%in, %w) {f = @composite_matmul_fn_1, _tfl_quant_trait = "fully_quantizable"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @body_is_not_what_its_name_says
// CHECK-NOT: quantize
// CHECK: f = @composite_matmul_fn_2
func.func @body_is_not_what_its_name_says(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 3.0], [-5.0, 127.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %above = "tf.Greater"(%x, %zero) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %bits = "tf.Cast"(%above) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %in = "quantization.stats"(%bits) {layerStats = dense<[-128.0, 127.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = "tf.PartitionedCall"(%in, %w) {f = @composite_matmul_fn_2, _tfl_quant_trait = "fully_quantizable"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantization.stats"(%product) {layerStats = dense<[-125.0, 130.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func private @composite_matmul_fn_1(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {tf_quant.composite_function} {
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func private @composite_matmul_fn_2(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {tf_quant.composite_function} {
  %y = "tf.MatMul"(%w, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// UNIFORM: "tf.UniformQuantizedDot"
// CHECK: MatMul 1/2
// CHECK: Number of quantize layers added: 1

// LIBRARY: func private @quantized_conv3d_with_bias_and_relu6_fn
// LIBRARY: func private @quantize_i8
// LIBRARY-NOT: func private @quantize_i8
// LIBRARY: func private @quantized_matmul_fn_0
