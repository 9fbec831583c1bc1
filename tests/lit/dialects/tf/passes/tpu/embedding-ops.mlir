// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-tpu-update-embedding-enqueue-op-inputs -tf-rewrite-tpu-embedding-ops | FileCheck %s

!ids = tensor<8xi32>
!w = tensor<8xf32>
!s = tensor<!tf_type.string>

// CHECK-LABEL: func @training
// CHECK-NEXT: %[[DATA:.*]] = "tf.XlaRecvTPUEmbeddingDeduplicationData"() <{config = "tables"}>
// CHECK-NEXT: %[[MODE:.*]] = "tf.Const"() <{value = dense<"train">
// CHECK-NEXT: Batch"(%arg0, %arg0, %arg1, %[[MODE]]) :
// CHECK-NEXT: %[[ROWS:.*]] = "tf.XlaRecvTPUEmbeddingActivations"(%[[DATA]])
// CHECK-NEXT: "tf.XlaSendTPUEmbeddingGradients"(%[[ROWS]], %arg1, %[[DATA]]) {{.*}}array<i32: 1, 1, 1>
func.func @training(%ids: !ids, %w: !w, %mode: !s) {
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %w, %mode) {_tpu_embedding_layer = "words"} : (!ids, !ids, !w, !s) -> ()
  %rows = "tf.RecvTPUEmbeddingActivations"() {config = "tables", _tpu_embedding_layer = "words"} : () -> !w
  "tf.SendTPUEmbeddingGradients"(%rows, %w) {config = "tables", _tpu_embedding_layer = "words", operandSegmentSizes = array<i32: 1, 1>} : (!w, !w) -> ()
  return
}

// -----

// expected-error @+1 {{expects the number of embedding enqueue ops to match}}
func.func @nothing_enqueued() {
  %rows = "tf.RecvTPUEmbeddingActivations"() {config = "tables", _tpu_embedding_layer = "words"} : () -> tensor<8xf32>
  return
}

// -----

func.func @received_twice() {
  %a = "tf.RecvTPUEmbeddingActivations"() {config = "tables"} : () -> tensor<8xf32>
  // expected-error @+1 {{should have at most one op}}
  %b = "tf.RecvTPUEmbeddingActivations"() {config = "tables"} : () -> tensor<8xf32>
  return
}
