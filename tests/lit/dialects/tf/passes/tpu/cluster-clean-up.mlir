// RUN: tfx-opt %s -tf-tpu-cleanup-cluster-attributes -tf-tpu-identity-pruning | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[HOST:.*]] = "tf.Identity"(%arg0) {device = "/cpu:0"}
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: func.call @widen(%[[HOST]]) :
// CHECK: }) {_replication_info = "step"}
func.func @main(%x: tensor<2xf32>) {
  %host = "tf.Identity"(%x) {device = "/cpu:0"} : (tensor<2xf32>) -> tensor<2xf32>
  "tf_device.cluster"() ({
    %copy = "tf.IdentityN"(%host) : (tensor<2xf32>) -> tensor<2xf32>
    %y = func.call @widen(%copy) {_replication_info = "step"} : (tensor<2xf32>) -> tensor<*xf32>
    tf_device.return
  }) {_replication_info = "step"} : () -> ()
  return
}

// CHECK-LABEL: func private @widen
// CHECK-NEXT: %[[EXP:.*]] = "tf.Exp"(%arg0) :
// CHECK-NEXT: %[[WIDE:.*]] = "tf.Cast"(%[[EXP]])
// CHECK-NEXT: return %[[WIDE]]
func.func private @widen(%x: tensor<2xf32>) -> tensor<*xf32> {
  %exp = "tf.Exp"(%x) {_class = ["loc:@w"], device = "/device:TPU:0"} : (tensor<2xf32>) -> tensor<2xf32>
  %wide = "tf.Identity"(%exp) : (tensor<2xf32>) -> tensor<*xf32>
  return %wide : tensor<*xf32>
}
