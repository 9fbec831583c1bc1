// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s
// RUN: tfx-opt %s --xla-legalize-tf --check-semantics > /dev/null
// RUN: tfx-opt %s --xla-legalize-tf=legalize-chlo=false --check-semantics | FileCheck %s --check-prefix=TF

// CHECK-LABEL: func @inference(
// CHECK: batch_norm_inference
// CHECK-NOT: tensor.cast
// TF-LABEL: func @inference(
// TF: mhlo.batch_norm_inference
func.func @inference(%x: tensor<?x2x2x3xbf16>, %y: tensor<3xf32>, %z: tensor<3xf32>, %u: tensor<3xf32>) -> tensor<?x2x2x3xbf16> {
  %c0 = "tf.Const"() {value = dense<[0.5, 1.0, 2.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0:6 = "tf.FusedBatchNormV3"(%x, %y, %z, %u, %c0) {is_training = false} : (tensor<?x2x2x3xbf16>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<?x2x2x3xbf16>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  return %0#0 : tensor<?x2x2x3xbf16>
}

// CHECK-LABEL: func @training_on_any_batch(
// CHECK: across dimensions = [0, 2, 3]
// CHECK: stablehlo.rsqrt
// TF-LABEL: func @training_on_any_batch(
// TF: "tf.FusedBatchNormV3"
func.func @training_on_any_batch(%x: tensor<?x3x2x2xf32>, %y: tensor<3xf32>, %z: tensor<3xf32>, %u: tensor<3xf32>, %v: tensor<3xf32>) -> (tensor<?x3x2x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %0:6 = "tf.FusedBatchNormV3"(%x, %y, %z, %u, %v) {data_format = "NCHW", exponential_avg_factor = 0.25 : f32} : (tensor<?x3x2x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<?x3x2x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  return %0#0, %0#1, %0#2, %0#3, %0#4 : tensor<?x3x2x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @training_gradient(
// CHECK: stablehlo.rsqrt
// TF-LABEL: func @training_gradient(
// TF: mhlo.batch_norm_grad
func.func @training_gradient(%x: tensor<?x2x2x3xf32>, %y: tensor<?x2x2x3xf32>, %z: tensor<3xf32>, %u: tensor<3xf32>, %v: tensor<0xf32>) -> (tensor<?x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %c0 = "tf.Const"() {value = dense<[0.5, 1.0, 2.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0:5 = "tf.FusedBatchNormGradV3"(%x, %y, %z, %u, %c0, %v) : (tensor<?x2x2x3xf32>, tensor<?x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<0xf32>) -> (tensor<?x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<0xf32>, tensor<0xf32>)
  return %0#0, %0#1, %0#2 : tensor<?x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @frozen_gradient(
// CHECK: stablehlo.rsqrt
// TF-LABEL: func @frozen_gradient(
// TF-NOT: batch_norm_grad
// TF: mhlo.rsqrt
func.func @frozen_gradient(%x: tensor<2x2x2x3xf32>, %y: tensor<2x2x2x3xf32>, %z: tensor<3xf32>, %u: tensor<3xf32>) -> (tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %c0 = "tf.Const"() {value = dense<[0.5, 1.0, 2.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0:5 = "tf.FusedBatchNormGrad"(%x, %y, %z, %u, %c0) {is_training = false} : (tensor<2x2x2x3xf32>, tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<0xf32>, tensor<0xf32>)
  return %0#0, %0#1, %0#2 : tensor<2x2x2x3xf32>, tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @pool_of_any_height(
// CHECK: stablehlo.dynamic_pad
// CHECK: reduce_window
func.func @pool_of_any_height(%x: tensor<1x?x5x2xf32>) -> tensor<1x?x3x2xf32> {
  %0 = "tf.MaxPool"(%x) {ksize = [1, 3, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<1x?x5x2xf32>) -> tensor<1x?x3x2xf32>
  return %0 : tensor<1x?x3x2xf32>
}

// CHECK-LABEL: func @explicit_padding(
// CHECK: reduce_window
// TF-LABEL: func @explicit_padding(
// TF: "tf.MaxPool"
func.func @explicit_padding(%x: tensor<1x4x4x1xf32>) -> tensor<1x4x3x1xf32> {
  %0 = "tf.MaxPool"(%x) {ksize = [1, 2, 2, 1], strides = [1, 1, 1, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 0, 0, 0, 0, 0]} : (tensor<1x4x4x1xf32>) -> tensor<1x4x3x1xf32>
  return %0 : tensor<1x4x3x1xf32>
}

// CHECK-LABEL: func @suppression(
// CHECK: stablehlo.while
// TF-LABEL: func @suppression(
// TF: "tf.NonMaxSuppressionV4"
func.func @suppression(%x: tensor<4xf32>) -> (tensor<5xi32>, tensor<i32>) {
  %c0 = "tf.Const"() {value = dense<[[0.0, 0.0, 1.0, 1.0], [1.0, 1.1, 0.0, 0.1], [0.0, 2.0, 1.0, 3.0], [5.0, 5.0, 5.0, 6.0]]> : tensor<4x4xf32>} : () -> tensor<4x4xf32>
  %c1 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %c2 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %c3 = "tf.Const"() {value = dense<-0.7> : tensor<f32>} : () -> tensor<f32>
  %0:2 = "tf.NonMaxSuppressionV4"(%c0, %x, %c1, %c2, %c3) {pad_to_max_output_size = true} : (tensor<4x4xf32>, tensor<4xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<5xi32>, tensor<i32>)
  return %0#0, %0#1 : tensor<5xi32>, tensor<i32>
}

// CHECK-LABEL: func @pool_gradient(
// CHECK: select_and_scatter
func.func @pool_gradient(%x: tensor<?x5x5x2xf32>, %y: tensor<?x3x3x2xf32>, %z: tensor<?x3x3x2xf32>) -> tensor<?x5x5x2xf32> {
  %0 = "tf.MaxPoolGrad"(%x, %y, %z) {ksize = [1, 3, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<?x5x5x2xf32>, tensor<?x3x3x2xf32>, tensor<?x3x3x2xf32>) -> tensor<?x5x5x2xf32>
  return %0 : tensor<?x5x5x2xf32>
}
