// RUN: tfx-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op 2>&1 | FileCheck %s --check-prefix=SAID
// RUN: tfx-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op=target-opset=TF | FileCheck %s --check-prefix=TF

// CHECK: arith.constant {{.*}} : tensor<1x1x1x4xf32>
// CHECK-NEXT: f = @composite_depthwise_conv2d_fn_1_0
// CHECK: func private @composite_depthwise_conv2d_fn_1_0
// CHECK: "tf.Reshape"(%arg1, {{.*}} -> tensor<1x1x2x2xf32>

// SAID: warning: this depthwise convolution cannot run on its reshaped filter

// TF: arith.constant {{.*}} : tensor<1x1x2x2xf32>
func.func @depthwise(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0], [0.5, 3.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x4xf32>
  return %0 : tensor<1x2x2x4xf32>
}
