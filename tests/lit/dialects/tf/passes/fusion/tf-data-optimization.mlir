// RUN: tfx-opt %s -tf-data-optimization | FileCheck %s

// CHECK-LABEL: func.func @map(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<!tf_type.variant>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<i64>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<i1>) -> tensor<!tf_type.variant> {
// CHECK-NEXT: %[[CONST:[-a-zA-Z0-9_.]+]] = "tf.Const"() <{value = dense<1> : tensor<i64>}> : () -> tensor<i64>
// CHECK-NEXT: %[[MAP_AND_BATCH_DATASET:[-a-zA-Z0-9_.]+]] = "tf.MapAndBatchDataset"(%[[ARG_0]], %[[ARG_1]], %[[CONST]], %[[ARG_2]]) <{f = @negate, metadata = "", output_shapes = [#tf_type.shape<?>], output_types = [f32], preserve_cardinality = false}> : (tensor<!tf_type.variant>, tensor<i64>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
// CHECK-NEXT: return %[[MAP_AND_BATCH_DATASET]] : tensor<!tf_type.variant>
// CHECK-NEXT: }
func.func @map(%rows: tensor<!tf_type.variant>, %size: tensor<i64>, %drop: tensor<i1>) -> tensor<!tf_type.variant> {
  %mapped = "tf.MapDataset"(%rows) {f = @negate, output_shapes = [#tf_type.shape<>], output_types = [f32]} : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
  %batches = "tf.BatchDatasetV2"(%mapped, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %batches : tensor<!tf_type.variant>
}

// CHECK-LABEL: func.func @parallel_map(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<!tf_type.variant>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<i64>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<i1>, %[[ARG_3:[-a-zA-Z0-9_.]+]]: tensor<i32>) -> tensor<!tf_type.variant> {
// CHECK-NEXT: %[[CAST:[-a-zA-Z0-9_.]+]] = "tf.Cast"(%[[ARG_3]]) <{Truncate = false}> : (tensor<i32>) -> tensor<i64>
// CHECK-NEXT: %[[MAP_AND_BATCH_DATASET:[-a-zA-Z0-9_.]+]] = "tf.MapAndBatchDataset"(%[[ARG_0]], %[[ARG_1]], %[[CAST]], %[[ARG_2]]) <{f = @negate, metadata = "", output_shapes = [#tf_type.shape<?>], output_types = [f32], preserve_cardinality = true}> : (tensor<!tf_type.variant>, tensor<i64>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
// CHECK-NEXT: return %[[MAP_AND_BATCH_DATASET]] : tensor<!tf_type.variant>
// CHECK-NEXT: }
func.func @parallel_map(%rows: tensor<!tf_type.variant>, %size: tensor<i64>, %drop: tensor<i1>, %calls: tensor<i32>) -> tensor<!tf_type.variant> {
  %mapped = "tf.ParallelMapDataset"(%rows, %calls) {f = @negate, output_shapes = [#tf_type.shape<>], output_types = [f32], preserve_cardinality = true} : (tensor<!tf_type.variant>, tensor<i32>) -> tensor<!tf_type.variant>
  %batches = "tf.BatchDatasetV2"(%mapped, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %batches : tensor<!tf_type.variant>
}

// CHECK-LABEL: func.func @synchronous_map_stays(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<!tf_type.variant>, %[[ARG_1:[-a-zA-Z0-9_.]+]]: tensor<i64>, %[[ARG_2:[-a-zA-Z0-9_.]+]]: tensor<i1>) -> tensor<!tf_type.variant> {
// CHECK-NEXT: %[[MAP_DATASET:[-a-zA-Z0-9_.]+]] = "tf.MapDataset"(%[[ARG_0]]) <{f = @negate, force_synchronous = true, output_shapes = [#tf_type.shape<>], output_types = [f32]}> : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
// CHECK-NEXT: %[[BATCH_DATASET_V2:[-a-zA-Z0-9_.]+]] = "tf.BatchDatasetV2"(%[[MAP_DATASET]], %[[ARG_1]], %[[ARG_2]]) <{output_shapes = [#tf_type.shape<?>], output_types = [f32]}> : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
// CHECK-NEXT: return %[[BATCH_DATASET_V2]] : tensor<!tf_type.variant>
// CHECK-NEXT: }
func.func @synchronous_map_stays(%rows: tensor<!tf_type.variant>, %size: tensor<i64>, %drop: tensor<i1>) -> tensor<!tf_type.variant> {
  %mapped = "tf.MapDataset"(%rows) {f = @negate, output_shapes = [#tf_type.shape<>], output_types = [f32], force_synchronous = true} : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
  %batches = "tf.BatchDatasetV2"(%mapped, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %batches : tensor<!tf_type.variant>
}

// CHECK-LABEL: func.func private @negate(
// CHECK-SAME: %[[ARG_0:[-a-zA-Z0-9_.]+]]: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: %[[NEG:[-a-zA-Z0-9_.]+]] = "tf.Neg"(%[[ARG_0]]) : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return %[[NEG]] : tensor<f32>
// CHECK-NEXT: }
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
