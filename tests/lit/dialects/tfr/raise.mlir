// RUN: tfx-opt %s -tfr-raise-to-tf | FileCheck %s --check-prefixes=CHECK,HAZARD
// RUN: tfx-opt %s -tfr-raise-to-tf --safe | FileCheck %s --check-prefixes=CHECK,SAFE

tfr.func @tf__gauge_(!tfr.tensor_list<Tin>, i32 {tfr.name = "unit", tfr.default = 3 : i32}) -> !tfr.tensor<i64_> attributes {Tin, i64_}

// CHECK-LABEL: func.func @from_its_op_def
// CHECK: "tf.MatMul"(%arg0, %arg0) <{{.*}}transpose_a = false, transpose_b = true}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<*xf32>
// CHECK-NEXT: "tf.EnsureShape"
func.func @from_its_op_def(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %0 = "tfr.cast"(%x) : (tensor<2x3xf32>) -> !tfr.tensor
  %1 = tfr.call @tf__mat_mul(%0, %0) {transpose_b = true} : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %2 = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @list_of_two_types
// HAZARD: "tf.Gauge"(%arg0, %0) {unit = 3 : i32} : (tensor<i32>, tensor<i32>) -> tensor<*xi64>
// SAFE: "tf.Gauge"(%arg0, %arg1) {unit = 3 : i32} : (tensor<i32>, tensor<f32>) -> tensor<*xi64>
func.func @list_of_two_types(%x: tensor<i32>, %y: tensor<f32>) -> tensor<*xi64> {
  %0 = "tfr.cast"(%x) : (tensor<i32>) -> !tfr.tensor
  %1 = "tfr.cast"(%y) : (tensor<f32>) -> !tfr.tensor
  %2 = "tfr.build_list"(%0, %1) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %3 = tfr.call @tf__gauge(%2) : (!tfr.tensor_list) -> !tfr.tensor
  %4 = "tfr.cast"(%3) : (!tfr.tensor) -> tensor<*xi64>
  return %4 : tensor<*xi64>
}

// CHECK-LABEL: func.func @unknown_stays
// CHECK-NEXT: tfr.call @tf__neg
// CHECK-NEXT: tfr.call @tf__no_such_op
func.func @unknown_stays(%x: !tfr.tensor) -> !tfr.tensor {
  %0 = tfr.call @tf__neg(%x) : (!tfr.tensor) -> !tfr.tensor
  %1 = tfr.call @tf__no_such_op(%0) : (!tfr.tensor) -> !tfr.tensor
  return %1 : !tfr.tensor
}
