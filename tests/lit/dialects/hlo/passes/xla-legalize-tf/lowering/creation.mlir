// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @fill(
// CHECK: stablehlo.broadcast_in_dim
func.func @fill(%arg0: tensor<bf16>) -> tensor<2x3xbf16> {
  %cst = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.Fill"(%cst, %arg0) : (tensor<2xi32>, tensor<bf16>) -> tensor<2x3xbf16>
  return %0 : tensor<2x3xbf16>
}

// CHECK-LABEL: func @lin_space(
// CHECK: stablehlo.iota
func.func @lin_space(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<13xf32> {
  %cst = "tf.Const"() <{value = dense<13> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.LinSpace"(%arg0, %arg1, %cst) : (tensor<f32>, tensor<f32>, tensor<i32>) -> tensor<13xf32>
  return %0 : tensor<13xf32>
}

// CHECK-LABEL: func @broadcast_args(
// CHECK: stablehlo.slice
func.func @broadcast_args(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.BroadcastArgs"(%arg0, %cst) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: func @range_of_any_length(
// CHECK: stablehlo.dynamic_iota
func.func @range_of_any_length(%x0: tensor<i32>) -> tensor<?xi32> {
  %c1 = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %c2 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.Range"(%x0, %c1, %c2) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

// CHECK-LABEL: func @size_of_any_batch(
// CHECK: stablehlo.get_dimension_size
func.func @size_of_any_batch(%x0: tensor<?x3xf32>) -> tensor<i32> {
  %y = "tf.Size"(%x0) : (tensor<?x3xf32>) -> tensor<i32>
  return %y : tensor<i32>
}

// CHECK-LABEL: func @fill_any_shape(
// CHECK: stablehlo.dynamic_broadcast_in_dim
func.func @fill_any_shape(%x0: tensor<2xi32>, %x1: tensor<f32>) -> tensor<?x?xf32> {
  %y = "tf.Fill"(%x0, %x1) : (tensor<2xi32>, tensor<f32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
