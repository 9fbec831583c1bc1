// RUN: tfx-opt %s -tf-broadcast-fold --check-semantics | FileCheck %s

!row = tensor<2xf32>
!square = tensor<2x2xf32>
!batch = tensor<3x2x2xf32>

// One of the two must stay, or the result would be a row.
// CHECK-LABEL: func @two_rows
// CHECK: %[[WIDE:.*]] = "tf.BroadcastTo"(%arg1,
// CHECK-NEXT: "tf.Sub"(%arg0, %[[WIDE]])
func.func @two_rows(%x: !row, %y: !row) -> !square {
  %shape = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %xs = "tf.BroadcastTo"(%x, %shape) : (!row, tensor<2xi32>) -> !square
  %ys = "tf.BroadcastTo"(%y, %shape) : (!row, tensor<2xi32>) -> !square
  %z = "tf.Sub"(%xs, %ys) : (!square, !square) -> !square
  return %z : !square
}

// CHECK-LABEL: func @only_batch_axes
// CHECK: %[[ROWS:.*]] = "tf.BroadcastTo"(%arg2,
// CHECK-NEXT: %[[FIRST:.*]] = "tf.BatchMatMulV2"(%arg0, %arg1)
// CHECK-NEXT: "tf.BatchMatMulV2"(%[[FIRST]], %[[ROWS]])
func.func @only_batch_axes(%x: !batch, %matrix: !square, %row: tensor<1x2xf32>) -> !batch {
  %shape = "tf.Const"() {value = dense<[3, 2, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %matrices = "tf.BroadcastTo"(%matrix, %shape) : (!square, tensor<3xi32>) -> !batch
  %rows = "tf.BroadcastTo"(%row, %shape) : (tensor<1x2xf32>, tensor<3xi32>) -> !batch
  %y = "tf.BatchMatMulV2"(%x, %matrices) : (!batch, !batch) -> !batch
  %z = "tf.BatchMatMulV2"(%y, %rows) : (!batch, !batch) -> !batch
  return %z : !batch
}
