!n = tensor<i32>
func.func @main(%start: !n) -> !n {
  %end = "tf.While"(%start) {cond = @more, body = @step, is_stateless = false} : (!n) -> !n
  return %end : !n
}
func.func private @more(!n) -> tensor<i1>
func.func private @step(%i: !n) -> !n {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", num_replicas = 1} : () -> ()
  %rows = "tf.LookUp"(%i) {_replication_info = "step", _embedding_pipelining = "forward"} : (!n) -> !n
  %gradient = "tf.Dense"(%rows) {_replication_info = "step"} : (!n) -> !n
  "tf.Update"(%gradient) {_replication_info = "step", _embedding_pipelining = "backward"} : (!n) -> ()
  %next = "tf.Count"(%i) : (!n) -> !n
  return %next : !n
}
