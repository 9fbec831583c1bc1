// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @resize_nearest_neighbor(
// CHECK: stablehlo.gather
func.func @resize_nearest_neighbor(%arg0: tensor<2x4x5x2xf32>) -> tensor<2x2x1x2xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ResizeNearestNeighbor"(%arg0, %cst) : (tensor<2x4x5x2xf32>, tensor<2xi32>) -> tensor<2x2x1x2xf32>
  return %0 : tensor<2x2x1x2xf32>
}

// CHECK-LABEL: func @resize_bilinear(
// CHECK: stablehlo.gather
func.func @resize_bilinear(%arg0: tensor<1x3x3x1xui8>) -> tensor<1x7x10x1xf32> {
  %cst = "tf.Const"() <{value = dense<[7, 10]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ResizeBilinear"(%arg0, %cst) : (tensor<1x3x3x1xui8>, tensor<2xi32>) -> tensor<1x7x10x1xf32>
  return %0 : tensor<1x7x10x1xf32>
}

// CHECK-LABEL: func @resize_bicubic(
// CHECK: stablehlo.gather
func.func @resize_bicubic(%arg0: tensor<1x3x3x1xui8>) -> tensor<1x7x10x1xf32> {
  %cst = "tf.Const"() <{value = dense<[7, 10]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ResizeBicubic"(%arg0, %cst) : (tensor<1x3x3x1xui8>, tensor<2xi32>) -> tensor<1x7x10x1xf32>
  return %0 : tensor<1x7x10x1xf32>
}

// CHECK-LABEL: func @resize_nearest_neighbor_grad(
// CHECK: stablehlo.scatter
func.func @resize_nearest_neighbor_grad(%arg0: tensor<2x7x10x2xf32>) -> tensor<2x4x5x2xf32> {
  %cst = "tf.Const"() <{value = dense<[4, 5]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ResizeNearestNeighborGrad"(%arg0, %cst) : (tensor<2x7x10x2xf32>, tensor<2xi32>) -> tensor<2x4x5x2xf32>
  return %0 : tensor<2x4x5x2xf32>
}

// CHECK-LABEL: func @resize_bilinear_grad(
// CHECK: stablehlo.scatter
func.func @resize_bilinear_grad(%arg0: tensor<2x7x10x2xf32>, %arg1: tensor<2x4x5x2xf32>) -> tensor<2x4x5x2xf32> {
  %0 = "tf.ResizeBilinearGrad"(%arg0, %arg1) : (tensor<2x7x10x2xf32>, tensor<2x4x5x2xf32>) -> tensor<2x4x5x2xf32>
  return %0 : tensor<2x4x5x2xf32>
}

// CHECK-LABEL: func @resize_bicubic_grad(
// CHECK: stablehlo.scatter
func.func @resize_bicubic_grad(%arg0: tensor<2x7x10x2xf32>, %arg1: tensor<2x4x5x2xf32>) -> tensor<2x4x5x2xf32> {
  %0 = "tf.ResizeBicubicGrad"(%arg0, %arg1) : (tensor<2x7x10x2xf32>, tensor<2x4x5x2xf32>) -> tensor<2x4x5x2xf32>
  return %0 : tensor<2x4x5x2xf32>
}

// CHECK-LABEL: func @scale_and_translate(
// CHECK: stablehlo.dot_general
func.func @scale_and_translate(%x0: tensor<1x4x5x2xf32>) -> tensor<1x3x7x2xf32> {
  %c1 = "tf.Const"() {value = dense<[3, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c2 = "tf.Const"() {value = dense<[0.75, 1.4]> : tensor<2xf32>} : () -> tensor<2xf32>
  %c3 = "tf.Const"() {value = dense<[0.0, 0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.ScaleAndTranslate"(%x0, %c1, %c2, %c3) : (tensor<1x4x5x2xf32>, tensor<2xi32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x3x7x2xf32>
  return %y : tensor<1x3x7x2xf32>
}

// CHECK-LABEL: func @scale_and_translate_grad(
// CHECK: stablehlo.dot_general
func.func @scale_and_translate_grad(%x0: tensor<1x3x7x2xf32>, %x1: tensor<1x4x5x2xf32>) -> tensor<1x4x5x2xf32> {
  %c2 = "tf.Const"() {value = dense<[0.75, 1.4]> : tensor<2xf32>} : () -> tensor<2xf32>
  %c3 = "tf.Const"() {value = dense<[0.0, 0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.ScaleAndTranslateGrad"(%x0, %x1, %c2, %c3) : (tensor<1x3x7x2xf32>, tensor<1x4x5x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x4x5x2xf32>
  return %y : tensor<1x4x5x2xf32>
}
