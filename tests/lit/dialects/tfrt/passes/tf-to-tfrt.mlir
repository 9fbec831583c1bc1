// RUN: tfx-opt %s -tf-to-tfrt 2>%t.err | tfx-opt | FileCheck %s --check-prefixes=CHECK,FLOWS
// RUN: FileCheck %s --check-prefix=WARNING < %t.err
// RUN: tfx-opt %s -tf-to-tfrt --safe | FileCheck %s --check-prefixes=CHECK,SAFE

// CHECK-LABEL: func @_tfrt_fallback_init
// CHECK-NEXT: createop(%arg0) key(0) device("/device:CPU:0") "tf.ReadVariableOp"() {dtype = f32} num_args(1)

// CHECK-LABEL: func @write_waits_for_both_reads
// CHECK-NEXT: %[[FIRST:[a-z_0-9]+]], %{{.*}}.seq(%arg0) key(0)
// CHECK-NEXT: %[[SECOND:[a-z_0-9]+]], %{{.*}}.seq(%arg0) key(1)
// CHECK-NEXT: executeop key(2)
// CHECK-NEXT: %[[BOTH:[0-9]+]] = tfrt.merge.chains %[[FIRST]], %[[SECOND]]
// CHECK-NEXT: %[[DONE:[a-z_0-9]+]] = tfrt_fallback_async.executeop.seq(%[[BOTH]]) key(3)
// CHECK-NEXT: tfrt.return %[[DONE]]
func.func @write_waits_for_both_reads(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %2 = "tf.Mul"(%0, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %2) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func @claims_of_purity_are_not_believed
// CHECK-NEXT: %0 = tfrt.call @write_waits_for_both_reads(%arg0, %arg2)
// CHECK-NEXT: %1 = tfrt_fallback_async.predicate %arg1
// CHECK-NEXT: %2 = tfrt.cond %1 {{.*}}(%0, %arg2)
// CHECK-NEXT: executeop.seq(%2)
func.func @claims_of_purity_are_not_believed(%flag: tensor<i1>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  "tf.PartitionedCall"(%v) {f = @write_waits_for_both_reads, config = "", config_proto = "", executor_type = ""} : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
  "tf.StatelessIf"(%flag, %v) {then_branch = @write_waits_for_both_reads, else_branch = @write_waits_for_both_reads} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @tensor_array
// FLOWS-NOT: .seq
// SAFE: executeop.seq{{.*}}"tf.TensorArrayWriteV3"
// WARNING: warning: the ops on tensor arrays get no chains
func.func @tensor_array(%index: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %array, %flow = "tf.TensorArrayV3"(%index) {dtype = f32} : (tensor<i32>) -> (tensor<2x!tf_type.resource<tensor<f32>>>, tensor<f32>)
  %0 = "tf.TensorArrayWriteV3"(%array, %index, %x, %flow) : (tensor<2x!tf_type.resource<tensor<f32>>>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
