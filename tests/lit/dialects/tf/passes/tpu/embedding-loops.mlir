// RUN: tfx-opt %s -tf-embedding-sequencing | FileCheck %s --check-prefix=SEQUENCE
// RUN: tfx-opt %s -tf-embedding-pipelining | FileCheck %s --check-prefix=PIPELINE
// RUN: sed 's/"tf.IsLow"(%%i)/"tf.IsLow"(%%loss)/' %s | not tfx-opt -tf-embedding-pipelining 2>&1 | FileCheck %s --check-prefix=LAG

// SEQUENCE: func private @_func_sc_forward
// SEQUENCE-NEXT: _replication_info = "step_func_sc_forward"
// SEQUENCE-NEXT: %[[ROWS:.*]] = "tf.LookUp"
// SEQUENCE-NEXT: "tf.TPUReplicatedOutput"(%[[ROWS]])
// SEQUENCE: func private @_func_core_tpu
// SEQUENCE: "tf.Dense"
// SEQUENCE: func private @_func_sc_backward
// SEQUENCE: "tf.Update"

// PIPELINE: func private @new_while_body
// PIPELINE: "tf.Update"{{.*}}"new_while_body_repl_info"
// PIPELINE: "tf.Dense"{{.*}}"new_while_body_repl_info"
// PIPELINE: "tf.LookUp"{{.*}}"new_while_body_repl_info"
// PIPELINE: func private @finish_step_nm1
// PIPELINE: %[[GRADIENT:.*]] = "tf.Dense"
// PIPELINE: "tf.Update"(%[[GRADIENT]])

// LAG: cannot be pipelined: its value #1 comes from the dense model, and the condition uses it

!n = tensor<i32>
func.func @main(%start: !n) -> !n {
  %end:2 = "tf.While"(%start, %start) {cond = @more, body = @step, is_stateless = false} : (!n, !n) -> (!n, !n)
  return %end#1 : !n
}
func.func private @more(%i: !n, %loss: !n) -> tensor<i1> {
  %low = "tf.IsLow"(%i) : (!n) -> tensor<i1>
  return %low : tensor<i1>
}
func.func private @step(%i: !n, %loss: !n) -> (!n, !n) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", num_replicas = 2} : () -> ()
  %rows = "tf.LookUp"(%i) {_replication_info = "step", _embedding_pipelining = "forward"} : (!n) -> !n
  %gradient = "tf.Dense"(%rows) {_replication_info = "step"} : (!n) -> !n
  "tf.Update"(%gradient) {_replication_info = "step", _embedding_pipelining = "backward"} : (!n) -> ()
  %losses:2 = "tf.TPUReplicatedOutput"(%gradient) : (!n) -> (!n, !n)
  %next = "tf.Count"(%i) : (!n) -> !n
  return %next, %losses#0 : !n, !n
}
