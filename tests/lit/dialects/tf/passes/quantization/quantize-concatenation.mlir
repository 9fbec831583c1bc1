// RUN: tfx-opt %s -quant-prepare-quantize 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: tfx-opt %s -quant-prepare-quantize --safe | FileCheck %s --check-prefix=WIDEST

// FIRST: warning: the operands of 'tf.ConcatV2' are clipped to the range of the first
// FIRST: func.func @main
// FIRST: "tf.ConcatV2"
// FIRST-NEXT: "quantization.qcast"{{.*}}<i8:f32, 1.000000e+00:-128>
// WIDEST: "tf.ConcatV2"
// WIDEST-NEXT: "quantization.qcast"{{.*}}<i8:f32, 2.000000e+00:-128>
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<4x2xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %narrow = "quantization.stats"(%a) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %wide = "quantization.stats"(%b) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.ConcatV2"(%narrow, %wide, %axis) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<i32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
