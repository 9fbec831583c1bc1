// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @slice(
// CHECK: stablehlo.slice
func.func @slice(%arg0: tensor<3x4xf32>) -> tensor<0x0xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.Slice"(%arg0, %cst, %cst_0) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<0x0xf32>
  return %0 : tensor<0x0xf32>
}

// CHECK-LABEL: func @split(
// CHECK: stablehlo.slice
func.func @split(%arg0: tensor<2x3x4xf32>) -> (tensor<2x3x2xf32>, tensor<2x3x2xf32>) {
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0:2 = "tf.Split"(%cst, %arg0) {num_split = 2 : i64} : (tensor<i32>, tensor<2x3x4xf32>) -> (tensor<2x3x2xf32>, tensor<2x3x2xf32>)
  return %0#0, %0#1 : tensor<2x3x2xf32>, tensor<2x3x2xf32>
}

// CHECK-LABEL: func @split_v(
// CHECK: stablehlo.slice
func.func @split_v(%arg0: tensor<2x3x4xf32>) -> (tensor<2x3x1xf32>, tensor<2x3x1xf32>, tensor<2x3x2xf32>) {
  %cst = "tf.Const"() <{value = dense<[1, -1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_0 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0:3 = "tf.SplitV"(%arg0, %cst, %cst_0) {num_split = 3 : i64} : (tensor<2x3x4xf32>, tensor<3xi32>, tensor<i32>) -> (tensor<2x3x1xf32>, tensor<2x3x1xf32>, tensor<2x3x2xf32>)
  return %0#0, %0#1, %0#2 : tensor<2x3x1xf32>, tensor<2x3x1xf32>, tensor<2x3x2xf32>
}

// CHECK-LABEL: func @unpack(
// CHECK: stablehlo.slice
func.func @unpack(%arg0: tensor<2x3x4xi1>) -> (tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>) {
  %0:4 = "tf.Unpack"(%arg0) <{axis = -1 : i64}> {num = 4 : i64} : (tensor<2x3x4xi1>) -> (tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>)
  return %0#0, %0#1, %0#2, %0#3 : tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>
}

// CHECK-LABEL: func @strided_slice(
// CHECK: stablehlo.slice
func.func @strided_slice(%arg0: tensor<2xf32>) -> tensor<f32> {
  %cst = "tf.Const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_1 = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.StridedSlice"(%arg0, %cst, %cst_0, %cst_1) <{begin_mask = 0 : i64, ellipsis_mask = 2 : i64, end_mask = 1 : i64, new_axis_mask = 2 : i64, shrink_axis_mask = 1 : i64}> : (tensor<2xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @strided_slice_grad(
// CHECK: stablehlo.reverse
func.func @strided_slice_grad(%arg0: tensor<2x1x2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[3, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<[2, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_1 = "tf.Const"() <{value = dense<[0, 0, 4]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_2 = "tf.Const"() <{value = dense<[-1, 1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = "tf.StridedSliceGrad"(%cst, %cst_0, %cst_1, %cst_2, %arg0) <{new_axis_mask = 2 : i64}> : (tensor<2xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<2x1x2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @tensor_strided_slice_update(
// CHECK: stablehlo.reverse
func.func @tensor_strided_slice_update(%arg0: tensor<3x4xf32>, %arg1: tensor<2x1x2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_0 = "tf.Const"() <{value = dense<[0, 0, 4]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_1 = "tf.Const"() <{value = dense<[-1, 1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = "tf.TensorStridedSliceUpdate"(%arg0, %cst, %cst_0, %cst_1, %arg1) <{new_axis_mask = 2 : i64}> : (tensor<3x4xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<2x1x2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @backwards_through_any_length(
// CHECK: stablehlo.real_dynamic_slice
func.func @backwards_through_any_length(%x0: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %c1 = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c2 = "tf.Const"() {value = dense<[0]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c3 = "tf.Const"() {value = dense<[-2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = "tf.StridedSlice"(%x0, %c1, %c2, %c3) {end_mask = 1 : i64} : (tensor<?x3xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// CHECK-LABEL: func @update_slice(
// CHECK: stablehlo.dynamic_update_slice
func.func @update_slice(%x0: tensor<4x3xf32>, %x1: tensor<2x2xf32>, %x2: tensor<2xi32>) -> tensor<4x3xf32> {
  %y = "tf.XlaDynamicUpdateSlice"(%x0, %x1, %x2) : (tensor<4x3xf32>, tensor<2x2xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}
