// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @gather_v2(
// CHECK: stablehlo.gather
func.func @gather_v2(%arg0: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 0, 1], [1, 1, 1]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.GatherV2"(%arg0, %cst, %cst_0) <{batch_dims = 1 : i64}> : (tensor<2x3x4xf32>, tensor<2x3xi32>, tensor<i32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @gather(
// CHECK: stablehlo.gather
func.func @gather(%arg0: tensor<2x3x4xi64>) -> tensor<2x1x3x4xi64> {
  %cst = "tf.Const"() <{value = dense<[[1], [0]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %0 = "tf.Gather"(%arg0, %cst) : (tensor<2x3x4xi64>, tensor<2x1xi32>) -> tensor<2x1x3x4xi64>
  return %0 : tensor<2x1x3x4xi64>
}

// CHECK-LABEL: func @gather_nd(
// CHECK: stablehlo.gather
func.func @gather_nd(%arg0: tensor<2x3x4xi64>) -> tensor<2x3x4xi64> {
  %cst = "tf.Const"() <{value = dense<[[1], [0]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %0 = "tf.GatherNd"(%arg0, %cst) : (tensor<2x3x4xi64>, tensor<2x1xi32>) -> tensor<2x3x4xi64>
  return %0 : tensor<2x3x4xi64>
}

// CHECK-LABEL: func @tensor_scatter_update(
// CHECK: stablehlo.scatter
func.func @tensor_scatter_update(%arg0: tensor<3x4xf32>, %arg1: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.TensorScatterUpdate"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @tensor_scatter_add(
// CHECK: stablehlo.scatter
func.func @tensor_scatter_add(%arg0: tensor<3x4xf32>, %arg1: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.TensorScatterAdd"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @tensor_scatter_sub(
// CHECK: stablehlo.scatter
func.func @tensor_scatter_sub(%arg0: tensor<3x4xf32>, %arg1: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.TensorScatterSub"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @tensor_scatter_max(
// CHECK: stablehlo.scatter
func.func @tensor_scatter_max(%arg0: tensor<3x4xf32>, %arg1: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.TensorScatterMax"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @tensor_scatter_min(
// CHECK: stablehlo.scatter
func.func @tensor_scatter_min(%arg0: tensor<3x4xf32>, %arg1: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.TensorScatterMin"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @scatter_nd(
// CHECK: stablehlo.scatter
func.func @scatter_nd(%arg0: tensor<2xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 3], [2, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst_0 = "tf.Const"() <{value = dense<[3, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ScatterNd"(%cst, %arg0, %cst_0) : (tensor<2x2xi32>, tensor<2xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @inplace_update(
// CHECK: stablehlo.scatter
func.func @inplace_update(%arg0: tensor<3x4xf32>, %arg1: tensor<2x4xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[2, -3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.InplaceUpdate"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @inplace_add(
// CHECK: stablehlo.scatter
func.func @inplace_add(%arg0: tensor<3x4xf32>, %arg1: tensor<2x4xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<[2, -3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.InplaceAdd"(%arg0, %cst, %arg1) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @unsorted_segment_sum(
// CHECK: stablehlo.scatter
func.func @unsorted_segment_sum(%arg0: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 0, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.UnsortedSegmentSum"(%arg0, %cst, %cst_0) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: func @unsorted_segment_prod(
// CHECK: stablehlo.scatter
func.func @unsorted_segment_prod(%arg0: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 0, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.UnsortedSegmentProd"(%arg0, %cst, %cst_0) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: func @unsorted_segment_max(
// CHECK: stablehlo.scatter
func.func @unsorted_segment_max(%arg0: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 0, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.UnsortedSegmentMax"(%arg0, %cst, %cst_0) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: func @unsorted_segment_min(
// CHECK: stablehlo.scatter
func.func @unsorted_segment_min(%arg0: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %cst = "tf.Const"() <{value = dense<[0, 0, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.UnsortedSegmentMin"(%arg0, %cst, %cst_0) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: func @dynamic_stitch(
// CHECK: stablehlo.gather
func.func @dynamic_stitch(%arg0: tensor<2x2x3xf32>, %arg1: tensor<3xf32>) -> tensor<5x3xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 4], [1, 3]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.DynamicStitch"(%cst, %cst_0, %arg0, %arg1) : (tensor<2x2xi32>, tensor<i32>, tensor<2x2x3xf32>, tensor<3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// CHECK-LABEL: func @parallel_dynamic_stitch(
// CHECK: stablehlo.gather
func.func @parallel_dynamic_stitch(%arg0: tensor<2x2x3xf32>, %arg1: tensor<3xf32>) -> tensor<5x3xf32> {
  %cst = "tf.Const"() <{value = dense<[[0, 4], [1, 3]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.ParallelDynamicStitch"(%cst, %cst_0, %arg0, %arg1) : (tensor<2x2xi32>, tensor<i32>, tensor<2x2x3xf32>, tensor<3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// CHECK-LABEL: func @sparse_to_dense(
// CHECK: stablehlo.scatter
func.func @sparse_to_dense(%arg0: tensor<7x3xi64>, %arg1: tensor<7xf32>, %arg2: tensor<f32>) -> tensor<4x3x2xf32> {
  %cst = "tf.Const"() <{value = dense<[4, 3, 2]> : tensor<3xi64>}> : () -> tensor<3xi64>
  %0 = "tf.SparseToDense"(%arg0, %cst, %arg1, %arg2) <{validate_indices = false}> : (tensor<7x3xi64>, tensor<3xi64>, tensor<7xf32>, tensor<f32>) -> tensor<4x3x2xf32>
  return %0 : tensor<4x3x2xf32>
}

// CHECK-LABEL: func @bincount(
// CHECK: stablehlo.scatter
func.func @bincount(%arg0: tensor<9xi32>, %arg1: tensor<0xf32>) -> tensor<4xf32> {
  %cst = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Bincount"(%arg0, %cst, %arg1) : (tensor<9xi32>, tensor<i32>, tensor<0xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @dense_bincount(
// CHECK: stablehlo.scatter
func.func @dense_bincount(%arg0: tensor<8xf32>) -> tensor<4xf32> {
  %cst = "tf.Const"() <{value = dense<[1, 5, 5, 1, 1, 2, 0, 3]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.DenseBincount"(%cst, %cst_0, %arg0) {binary_output = false} : (tensor<8xi32>, tensor<i32>, tensor<8xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @invert_permutation(
// CHECK: stablehlo.scatter
func.func @invert_permutation() -> tensor<4xi32> {
  %c0 = "tf.Const"() {value = dense<[2, 0, 3, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %y = "tf.InvertPermutation"(%c0) : (tensor<4xi32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// CHECK-LABEL: func @gather_from_any_batch(
// CHECK: stablehlo.dynamic_gather
func.func @gather_from_any_batch(%x0: tensor<?x4xf32>) -> tensor<?x2xf32> {
  %c1 = "tf.Const"() {value = dense<[3, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.GatherV2"(%x0, %c1, %c2) : (tensor<?x4xf32>, tensor<2xi32>, tensor<i32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}

// CHECK-LABEL: func @segment_sum(
// CHECK: stablehlo.scatter
func.func @segment_sum(%x0: tensor<4x2xf32>) -> tensor<5x2xf32> {
  %c1 = "tf.Const"() {value = dense<[0, 0, 1, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c2 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.SegmentSumV2"(%x0, %c1, %c2) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}

// CHECK-LABEL: func @segment_prod(
// CHECK: stablehlo.scatter
func.func @segment_prod(%x0: tensor<4x2xf32>) -> tensor<5x2xf32> {
  %c1 = "tf.Const"() {value = dense<[0, 0, 1, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c2 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.SegmentProdV2"(%x0, %c1, %c2) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}

// CHECK-LABEL: func @segment_max(
// CHECK: stablehlo.scatter
func.func @segment_max(%x0: tensor<4x2xf32>) -> tensor<5x2xf32> {
  %c1 = "tf.Const"() {value = dense<[0, 0, 1, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c2 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.SegmentMaxV2"(%x0, %c1, %c2) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}

// CHECK-LABEL: func @segment_min(
// CHECK: stablehlo.scatter
func.func @segment_min(%x0: tensor<4x2xf32>) -> tensor<5x2xf32> {
  %c1 = "tf.Const"() {value = dense<[0, 0, 1, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c2 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.SegmentMinV2"(%x0, %c1, %c2) : (tensor<4x2xf32>, tensor<4xi32>, tensor<i32>) -> tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}

// Weights of unknown size may turn out to be empty, and then each number counts once.
// CHECK-LABEL: func @bincount_of_weights_that_are_empty(
// CHECK: stablehlo.dynamic_pad
// CHECK: stablehlo.scatter
func.func @bincount_of_weights_that_are_empty() -> tensor<2x3xf32> {
  %bins = "tf.Const"() {value = dense<[[1, 1], [0, 2]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %size = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %none = "tf.Const"() {value = dense<> : tensor<0xf32>} : () -> tensor<0xf32>
  %weights = "tf.Cast"(%none) : (tensor<0xf32>) -> tensor<?xf32>
  %0 = "tf.DenseBincount"(%bins, %size, %weights) : (tensor<2x2xi32>, tensor<i32>, tensor<?xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
