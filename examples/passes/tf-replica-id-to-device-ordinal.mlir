module attributes {tf.devices = ["/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%mode: tensor<!tf_type.string>) {
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%mode) {_xla_replica_id = 0, device_ordinal = -1} : (tensor<!tf_type.string>) -> ()
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%mode) {_xla_replica_id = 1, device_ordinal = -1} : (tensor<!tf_type.string>) -> ()
    return
  }
}
