func.func @main(%ids: tensor<8xi32>, %weights: tensor<8xf32>, %mode: tensor<!tf_type.string>) -> tensor<8x4xf32> {
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %weights, %mode) {_tpu_embedding_layer = "words"} : (tensor<8xi32>, tensor<8xi32>, tensor<8xf32>, tensor<!tf_type.string>) -> ()
  %rows = "tf.RecvTPUEmbeddingActivations"() {config = "tables", _tpu_embedding_layer = "words"} : () -> tensor<8x4xf32>
  return %rows : tensor<8x4xf32>
}
