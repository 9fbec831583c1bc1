// RUN: tfx-opt %s -tf-colocate-tpu-copy-with-dynamic-shape --check-strict | FileCheck %s

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// The copy in @send reaches the program through a call. The one in @main does not reach it.
// CHECK-LABEL: func.func @main(
// CHECK: "tf.TPUCopyWithDynamicShape"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1>}> :
func.func @main(%ids: tensor<4xi32>, %used: tensor<i32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = "func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> { return %x : tensor<4xi32> }"} : () -> (!status, !key)
  %other = "tf.TPUCopyWithDynamicShape"(%ids, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %x = func.call @send(%ids, %used) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %y = "tf.TPUExecute"(%x, %key) {device = "/device:TPU:1"} : (tensor<4xi32>, !key) -> tensor<4xi32>
  return %y, %other : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: func.func private @send(
// CHECK: "tf.TPUCopyWithDynamicShape"{{.*}} {device = "/device:TPU:1"}
func.func private @send(%ids: tensor<4xi32>, %used: tensor<i32>) -> tensor<4xi32> {
  %x = "tf.TPUCopyWithDynamicShape"(%ids, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %x : tensor<4xi32>
}
