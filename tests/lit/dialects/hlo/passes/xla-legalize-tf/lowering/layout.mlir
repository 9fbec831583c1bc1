// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @reshape(
// CHECK: stablehlo.reshape
func.func @reshape(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %cst = "tf.Const"() <{value = dense<[3, -1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.Reshape"(%arg0, %cst) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: func @squeeze(
// CHECK: stablehlo.reshape
func.func @squeeze(%arg0: tensor<1x3x1xf32>) -> tensor<3x1xf32> {
  %0 = "tf.Squeeze"(%arg0) <{squeeze_dims = [-3]}> : (tensor<1x3x1xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK-LABEL: func @conjugate_transpose(
// CHECK: stablehlo.transpose
func.func @conjugate_transpose(%arg0: tensor<2x3xcomplex<f32>>) -> tensor<3x2xcomplex<f32>> {
  %cst = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ConjugateTranspose"(%arg0, %cst) : (tensor<2x3xcomplex<f32>>, tensor<2xi32>) -> tensor<3x2xcomplex<f32>>
  return %0 : tensor<3x2xcomplex<f32>>
}

// CHECK-LABEL: func @tile(
// CHECK: stablehlo.broadcast_in_dim
func.func @tile(%arg0: tensor<2x3x4xi1>) -> tensor<2x3x8xi1> {
  %cst = "tf.Const"() <{value = dense<[1, 1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = "tf.Tile"(%arg0, %cst) : (tensor<2x3x4xi1>, tensor<3xi32>) -> tensor<2x3x8xi1>
  return %0 : tensor<2x3x8xi1>
}

// CHECK-LABEL: func @mirror_pad(
// CHECK: stablehlo.reverse
func.func @mirror_pad(%arg0: tensor<2x3x4xbf16>) -> tensor<3x7x7xbf16> {
  %cst = "tf.Const"() <{value = dense<[[1, 0], [2, 2], [0, 3]]> : tensor<3x2xi32>}> : () -> tensor<3x2xi32>
  %0 = "tf.MirrorPad"(%arg0, %cst) <{mode = "SYMMETRIC"}> : (tensor<2x3x4xbf16>, tensor<3x2xi32>) -> tensor<3x7x7xbf16>
  return %0 : tensor<3x7x7xbf16>
}

// CHECK-LABEL: func @mirror_pad_grad(
// CHECK: stablehlo.reverse
func.func @mirror_pad_grad(%arg0: tensor<4x7x7xf32>) -> tensor<3x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[1, 0], [2, 2], [0, 3]]> : tensor<3x2xi32>}> : () -> tensor<3x2xi32>
  %0 = "tf.MirrorPadGrad"(%arg0, %cst) <{mode = "SYMMETRIC"}> : (tensor<4x7x7xf32>, tensor<3x2xi32>) -> tensor<3x3x4xf32>
  return %0 : tensor<3x3x4xf32>
}

// CHECK-LABEL: func @reverse_sequence(
// CHECK: stablehlo.gather
func.func @reverse_sequence(%arg0: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 3, 2, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.ReverseSequence"(%arg0, %cst) <{batch_dim = 2 : i64, seq_dim = 1 : i64}> : (tensor<2x3x4xf32>, tensor<4xi32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @space_to_depth(
// CHECK: stablehlo.transpose
func.func @space_to_depth(%arg0: tensor<2x4x6x8xf32>) -> tensor<2x2x3x32xf32> {
  %0 = "tf.SpaceToDepth"(%arg0) <{block_size = 2 : i64}> : (tensor<2x4x6x8xf32>) -> tensor<2x2x3x32xf32>
  return %0 : tensor<2x2x3x32xf32>
}

// CHECK-LABEL: func @depth_to_space(
// CHECK: stablehlo.transpose
func.func @depth_to_space(%arg0: tensor<2x4x6x8xf32>) -> tensor<2x8x12x2xf32> {
  %0 = "tf.DepthToSpace"(%arg0) <{block_size = 2 : i64}> : (tensor<2x4x6x8xf32>) -> tensor<2x8x12x2xf32>
  return %0 : tensor<2x8x12x2xf32>
}

// CHECK-LABEL: func @space_to_batch_nd(
// CHECK: stablehlo.transpose
func.func @space_to_batch_nd(%arg0: tensor<2x4x6x2xf32>) -> tensor<8x2x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.SpaceToBatchND"(%arg0, %cst, %cst_0) : (tensor<2x4x6x2xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<8x2x3x2xf32>
  return %0 : tensor<8x2x3x2xf32>
}

// CHECK-LABEL: func @batch_to_space_nd(
// CHECK: stablehlo.transpose
func.func @batch_to_space_nd(%arg0: tensor<12x2x1x2xf32>) -> tensor<2x4x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.BatchToSpaceND"(%arg0, %cst, %cst_0) : (tensor<12x2x1x2xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x4x3x2xf32>
  return %0 : tensor<2x4x3x2xf32>
}

// CHECK-LABEL: func @space_to_batch(
// CHECK: stablehlo.transpose
func.func @space_to_batch(%arg0: tensor<2x4x6x2xf32>) -> tensor<8x2x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.SpaceToBatch"(%arg0, %cst) <{block_size = 2 : i64}> : (tensor<2x4x6x2xf32>, tensor<2x2xi32>) -> tensor<8x2x3x2xf32>
  return %0 : tensor<8x2x3x2xf32>
}

// CHECK-LABEL: func @batch_to_space(
// CHECK: stablehlo.transpose
func.func @batch_to_space(%arg0: tensor<8x2x3x2xf32>) -> tensor<2x4x6x2xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.BatchToSpace"(%arg0, %cst) <{block_size = 2 : i64}> : (tensor<8x2x3x2xf32>, tensor<2x2xi32>) -> tensor<2x4x6x2xf32>
  return %0 : tensor<2x4x6x2xf32>
}

// CHECK-LABEL: func @expand_dims(
// CHECK: stablehlo.reshape
func.func @expand_dims(%x0: tensor<2x3xf32>) -> tensor<2x1x3xf32> {
  %c1 = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.ExpandDims"(%x0, %c1) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x1x3xf32>
  return %y : tensor<2x1x3xf32>
}

// CHECK-LABEL: func @flatten_any_batch(
// CHECK: stablehlo.dynamic_reshape
func.func @flatten_any_batch(%x0: tensor<?x2x3xf32>) -> tensor<?x6xf32> {
  %c1 = "tf.Const"() {value = dense<[-1, 6]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Reshape"(%x0, %c1) : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  return %y : tensor<?x6xf32>
}

// CHECK-LABEL: func @reverse(
// CHECK: stablehlo.reverse
func.func @reverse(%x0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c1 = "tf.Const"() {value = dense<[false, true]> : tensor<2xi1>} : () -> tensor<2xi1>
  %y = "tf.Reverse"(%x0, %c1) : (tensor<2x3xf32>, tensor<2xi1>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func @concat_offset(
// CHECK-NOT: "tf.
// CHECK: return
func.func @concat_offset() -> (tensor<2xi32>, tensor<2xi32>) {
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %first = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %second = "tf.Const"() {value = dense<[2, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0:2 = "tf.ConcatOffset"(%axis, %first, %second) : (tensor<i32>, tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  return %0#0, %0#1 : tensor<2xi32>, tensor<2xi32>
}
