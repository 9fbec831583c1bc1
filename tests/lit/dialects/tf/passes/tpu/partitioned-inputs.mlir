// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tpu-partitioned-op-conversion -tf-tpu-reorder-replicate-partitioned-inputs | FileCheck %s

!half = tensor<4x3xf32>
!whole = tensor<4x6xf32>

// CHECK-LABEL: func @columns
// CHECK-NEXT: %[[LEFT:.*]] = "tf.TPUReplicatedInput"(%arg0, %arg2)
// CHECK-NEXT: %[[RIGHT:.*]] = "tf.TPUReplicatedInput"(%arg1, %arg3)
// CHECK-NEXT: %[[X:.*]] = "tf.TPUPartitionedInputV2"(%[[LEFT]], %[[RIGHT]]) <{is_packed = false, partition_dims = [1, 2]}>
// CHECK-NEXT: "tf.TPUPartitionedOutputV2"(%[[X]]) <{partition_dims = []}>
func.func @columns(%l0: !half, %r0: !half, %l1: !half, %r1: !half) {
  %first = "tf.TPUPartitionedInput"(%l0, %r0) {partition_dim = 1} : (!half, !half) -> !whole
  %second = "tf.TPUPartitionedInput"(%l1, %r1) {partition_dim = 1} : (!half, !half) -> !whole
  %x = "tf.TPUReplicatedInput"(%first, %second) : (!whole, !whole) -> !whole
  %copies:2 = "tf.TPUPartitionedOutput"(%x) {partition_dim = -1} : (!whole) -> (!whole, !whole)
  return
}

// -----

func.func @no_such_dimension(%x: tensor<2xf32>) {
  // expected-error @+1 {{cannot partition 'tensor<2xf32>' (rank = 1) along dimension 1}}
  %y = "tf.TPUPartitionedInput"(%x, %x) {partition_dim = 1} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @one_replica_is_whole(%x: tensor<2xf32>) {
  %y = "tf.TPUPartitionedInput"(%x, %x) {partition_dim = -1} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{expects all inputs from 'tf.TPUPartitionedInputV2' ops}}
  %z = "tf.TPUReplicatedInput"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
