// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @conv_2d(
// CHECK: stablehlo.convolution
func.func @conv_2d(%arg0: tensor<2x6x7x3xf32>, %arg1: tensor<3x2x3x2xf32>) -> tensor<2x3x4x2xf32> {
  %0 = "tf.Conv2D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<2x6x7x3xf32>, tensor<3x2x3x2xf32>) -> tensor<2x3x4x2xf32>
  return %0 : tensor<2x3x4x2xf32>
}

// CHECK-LABEL: func @conv_3d(
// CHECK: stablehlo.convolution
func.func @conv_3d(%arg0: tensor<2x4x5x6x2xf32>, %arg1: tensor<2x3x2x2x3xf32>) -> tensor<2x4x3x2x3xf32> {
  %0 = "tf.Conv3D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 1, 2, 3, 1]}> : (tensor<2x4x5x6x2xf32>, tensor<2x3x2x2x3xf32>) -> tensor<2x4x3x2x3xf32>
  return %0 : tensor<2x4x3x2x3xf32>
}

// CHECK-LABEL: func @depthwise_conv_2d_native(
// CHECK: stablehlo.convolution
func.func @depthwise_conv_2d_native(%arg0: tensor<2x6x7x3xf32>, %arg1: tensor<3x2x3x2xf32>) -> tensor<2x3x4x6xf32> {
  %0 = "tf.DepthwiseConv2dNative"(%arg0, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<2x6x7x3xf32>, tensor<3x2x3x2xf32>) -> tensor<2x3x4x6xf32>
  return %0 : tensor<2x3x4x6xf32>
}

// CHECK-LABEL: func @conv_2d_backprop_input(
// CHECK: stablehlo.convolution
func.func @conv_2d_backprop_input(%arg0: tensor<3x2x3x2xf32>, %arg1: tensor<2x3x4x2xf32>) -> tensor<2x6x7x3xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 6, 7, 3]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropInput"(%cst, %arg0, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<3x2x3x2xf32>, tensor<2x3x4x2xf32>) -> tensor<2x6x7x3xf32>
  return %0 : tensor<2x6x7x3xf32>
}

// CHECK-LABEL: func @conv_3d_backprop_input_v2(
// CHECK: stablehlo.convolution
func.func @conv_3d_backprop_input_v2(%arg0: tensor<2x3x2x2x3xf32>, %arg1: tensor<2x4x3x2x3xf32>) -> tensor<2x4x5x6x2xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 4, 5, 6, 2]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %0 = "tf.Conv3DBackpropInputV2"(%cst, %arg0, %arg1) <{padding = "SAME", strides = [1, 1, 2, 3, 1]}> : (tensor<5xi32>, tensor<2x3x2x2x3xf32>, tensor<2x4x3x2x3xf32>) -> tensor<2x4x5x6x2xf32>
  return %0 : tensor<2x4x5x6x2xf32>
}

// CHECK-LABEL: func @depthwise_conv_2d_native_backprop_input(
// CHECK: stablehlo.convolution
func.func @depthwise_conv_2d_native_backprop_input(%arg0: tensor<3x2x3x2xf64>, %arg1: tensor<2x3x4x6xf64>) -> tensor<2x6x7x3xf64> {
  %cst = "tf.Const"() <{value = dense<[2, 6, 7, 3]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.DepthwiseConv2dNativeBackpropInput"(%cst, %arg0, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<3x2x3x2xf64>, tensor<2x3x4x6xf64>) -> tensor<2x6x7x3xf64>
  return %0 : tensor<2x6x7x3xf64>
}

// CHECK-LABEL: func @conv_2d_backprop_filter(
// CHECK: stablehlo.convolution
func.func @conv_2d_backprop_filter(%arg0: tensor<0x6x7x3xf32>, %arg1: tensor<0x6x7x2xf32>) -> tensor<3x2x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<[3, 2, 3, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropFilter"(%arg0, %cst, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<0x6x7x3xf32>, tensor<4xi32>, tensor<0x6x7x2xf32>) -> tensor<3x2x3x2xf32>
  return %0 : tensor<3x2x3x2xf32>
}

// CHECK-LABEL: func @conv_3d_backprop_filter_v2(
// CHECK: stablehlo.convolution
func.func @conv_3d_backprop_filter_v2(%arg0: tensor<2x4x5x6x2xf32>, %arg1: tensor<2x4x3x2x3xf32>) -> tensor<2x3x2x2x3xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 3, 2, 2, 3]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %0 = "tf.Conv3DBackpropFilterV2"(%arg0, %cst, %arg1) <{padding = "SAME", strides = [1, 1, 2, 3, 1]}> : (tensor<2x4x5x6x2xf32>, tensor<5xi32>, tensor<2x4x3x2x3xf32>) -> tensor<2x3x2x2x3xf32>
  return %0 : tensor<2x3x2x2x3xf32>
}

// CHECK-LABEL: func @depthwise_conv_2d_native_backprop_filter(
// CHECK: stablehlo.convolution
func.func @depthwise_conv_2d_native_backprop_filter(%arg0: tensor<2x6x7x3xf32>, %arg1: tensor<2x3x4x6xf32>) -> tensor<3x2x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<[3, 2, 3, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.DepthwiseConv2dNativeBackpropFilter"(%arg0, %cst, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<2x6x7x3xf32>, tensor<4xi32>, tensor<2x3x4x6xf32>) -> tensor<3x2x3x2xf32>
  return %0 : tensor<3x2x3x2xf32>
}

// CHECK-LABEL: func @extract_image_patches(
// CHECK: stablehlo.pad
func.func @extract_image_patches(%arg0: tensor<2x6x7x3xf64>) -> tensor<2x3x4x18xf64> {
  %0 = "tf.ExtractImagePatches"(%arg0) <{ksizes = [1, 2, 3, 1], padding = "SAME", rates = [1, 2, 1, 1], strides = [1, 2, 2, 1]}> : (tensor<2x6x7x3xf64>) -> tensor<2x3x4x18xf64>
  return %0 : tensor<2x3x4x18xf64>
}

// CHECK-LABEL: func @same_margins_for_any_size(
// CHECK: stablehlo.dynamic_pad
func.func @same_margins_for_any_size(%x0: tensor<?x?x?x2xf32>, %x1: tensor<3x3x2x4xf32>) -> tensor<?x?x?x4xf32> {
  %y = "tf.Conv2D"(%x0, %x1) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<?x?x?x2xf32>, tensor<3x3x2x4xf32>) -> tensor<?x?x?x4xf32>
  return %y : tensor<?x?x?x4xf32>
}
