// RUN: tfx-opt %s -split-input-file -verify-diagnostics -prepare-tpu-computation-for-tf-export | FileCheck %s

!f = tensor<f32>

// CHECK-LABEL: func @step(%arg0: tensor<f32>)
// CHECK-NEXT: %[[X:.*]] = "tf.XlaSharding"(%arg0)
// CHECK-NEXT: "tf.LegacyCall"(%[[X]]) {{.*}}_name = "log", _xla_token_input_nodes = ["_xla_token_arg_node"]}
// CHECK-NEXT: "tf.XlaHostCompute"{{.*}}shape_inference_graph = @host_func{{.*}}_xla_token_input_nodes = ["log"]}
// CHECK: func @host_func
// CHECK: %[[GOT:.*]] = "tf._XlaRecvAtHost"{{.*}}key = "down"
// CHECK-NEXT: "tf._XlaSendFromHost"(%[[GOT]], {{.*}}key = "up"
// CHECK: func private @report
// CHECK-NEXT: key = "loss_dtoh_0"
func.func @step(%x: !f {mhlo.sharding = "{replicated}"}) -> !f {
  %y = "tf.LegacyCall"(%x) {f = @report} : (!f) -> !f loc("log")
  %z = "tf._XlaHostComputeMlir"(%y) {send_key = "down", recv_key = "up", host_mlir_module = "func.func @host_func(%a: tensor<f32>) -> tensor<f32> { return %a : tensor<f32> }"} : (!f) -> !f
  return %z : !f
}
func.func private @report(%x: !f) -> !f {
  "tf.XlaSendToHost"(%x) {key = "loss"} : (!f) -> ()
  return %x : !f
}

// -----

func.func @in_a_launch(%x: tensor<f32>) {
  // expected-error @+1 {{does not support subcomputations with tf/xla communication ops}}
  "tf_device.launch"() ({
    "tf.XlaSendToHost"(%x) {key = "loss"} : (tensor<f32>) -> ()
    tf_device.return
  }) {device = "core"} : () -> ()
  return
}
