// RUN: tfx-opt %s -split-input-file -verify-diagnostics -xla-legalize-tf-collective=stablehlo=true | FileCheck %s

// A mean divides by the size of one group, and a channel that is taken is skipped.
// CHECK: module attributes {tf2xla.collective_info.group_key = 0 : i32, tf2xla.collective_info.group_size = 6 : i32}
// CHECK-LABEL: func.func @mean
// CHECK: %[[SIZE:.*]] = stablehlo.constant dense<3.000000e+00> : tensor<f32>
// CHECK: %[[SUM:.*]] = "stablehlo.all_reduce"(%{{.*}}) <{channel_handle = #stablehlo.channel_handle<handle = 10001, type = 1>, replica_groups = dense<{{.*}}> : tensor<2x3xi64>}>
// CHECK: stablehlo.add
// CHECK: chlo.broadcast_divide %[[SUM]], %[[SIZE]]
func.func @mean(%x: tensor<?xf32>) -> tensor<?xf32> {
  %moved = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 10000, type = 1>} : (tensor<?xf32>) -> tensor<?xf32>
  %groups = "tf.Const"() {value = dense<[[0, 2, 4], [1, 3, 5]]> : tensor<2x3xi32>} : () -> tensor<2x3xi32>
  %mean = "tf.XlaAllReduce"(%moved, %groups) {reduce_op = "Mean", mode = "CrossReplicaAndPartition"} : (tensor<?xf32>, tensor<2x3xi32>) -> tensor<?xf32>
  return %mean : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @assigned
// CHECK-NOT: tf.CollectiveAssignGroupV2
// CHECK: "stablehlo.all_reduce"(%arg0) <{replica_groups = dense<{{.*}}> : tensor<2x2xi64>}>
// CHECK: stablehlo.minimum
func.func @assigned(%x: tensor<2xi32>, %i: tensor<i32>) -> tensor<2xi32> {
  %groups = "tf.Const"() {value = dense<[[0, 2], [1, 3]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %size, %key = "tf.CollectiveAssignGroupV2"(%groups, %i, %i) : (tensor<2x2xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
  %least = "tf.CollectiveReduceV2"(%x, %size, %key, %i) {merge_op = "Min", final_op = "Id"} : (tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  return %least : tensor<2xi32>
}

// -----

func.func @unknown_size(%x: tensor<f32>, %i: tensor<i32>) -> tensor<f32> {
  // expected-error@below {{group_size must be a compile time constant}}
  %sum = "tf.CollectiveReduceV2"(%x, %i, %i, %i) {merge_op = "Add", final_op = "Id"} : (tensor<f32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32>
  return %sum : tensor<f32>
}

// -----

func.func @replica_twice(%x: tensor<f32>) -> tensor<f32> {
  %groups = "tf.Const"() {value = dense<[[0, 0]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error@below {{needs a group_assignment that has each replica once}}
  %sum = "tf.XlaAllReduce"(%x, %groups) {reduce_op = "Add", mode = "CrossReplica"} : (tensor<f32>, tensor<1x2xi32>) -> tensor<f32>
  return %sum : tensor<f32>
}
