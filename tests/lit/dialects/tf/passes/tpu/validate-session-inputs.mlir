// RUN: tfx-opt %s -verify-diagnostics -tf-tpu-validate-session-inputs -o %t

func.func @from_a_session(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-warning @+1 {{tf_executor.Exit is v1 control flow op}}
    %left:2 = tf_executor.Exit %x : tensor<f32>
    %fine:2 = tf_executor.island wraps "tf.InfeedDequeueTuple"() {device = "/device:TPU_REPLICATED_CORE:1"} : () -> tensor<f32>
    // expected-warning @+1 {{TPU_REPLICATED_CORE:0 device is not supported}}
    %pinned:2 = tf_executor.island wraps "tf.InfeedDequeueTuple"() {device = "/device:TPU_REPLICATED_CORE:0"} : () -> tensor<f32>
    tf_executor.fetch
  }
  return
}
