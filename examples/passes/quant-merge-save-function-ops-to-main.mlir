func.func private @tf_quant__save(%prefix: tensor<!tf_type.string>) {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.WriteCheckpoint"(%prefix) : (tensor<!tf_type.string>) -> ()
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
func.func @main() {
  tf_executor.graph {}
  return
}
