!n = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%total: !var) -> !n {
  %zero = "tf.Const"() {value = dense<0> : !n} : () -> !n
  %end:2 = "tf.While"(%zero, %total) {cond = @more, body = @step, is_stateless = false} : (!n, !var) -> (!n, !var)
  return %end#0 : !n
}
func.func private @more(%i: !n, %total: !var) -> tensor<i1> {
  %steps = "tf.Const"() {value = dense<5> : !n} : () -> !n
  %more = "tf.Less"(%i, %steps) : (!n, !n) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: !n, %total: !var) -> (!n, !var) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", num_replicas = 1} : () -> ()
  %rows = "tf.Neg"(%i) {_replication_info = "step", _embedding_pipelining = "forward"} : (!n) -> !n
  %gradient = "tf.Square"(%rows) {_replication_info = "step"} : (!n) -> !n
  "tf.AssignAddVariableOp"(%total, %gradient) {_replication_info = "step", _embedding_pipelining = "backward"} : (!var, !n) -> ()
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %next = "tf.AddV2"(%i, %one) : (!n, !n) -> !n
  return %next, %total : !n, !var
}
