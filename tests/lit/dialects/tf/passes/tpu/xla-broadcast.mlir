// RUN: tfx-opt %s -tf-xla-broadcast | FileCheck %s

// Only the first argument has a type and a shape for which the hosts can make zeros.
// CHECK: %[[ZEROS:.*]] = "tf.TPUDummyInput"() <{shape = #tf_type.shape<4>}>
// CHECK-NEXT: tf_device.replicate([%arg0, %[[ZEROS]], %[[ZEROS]]] as %{{[a-z0-9]*}}: tensor<4xbf16>) {n = 3 : i32}
// CHECK-NEXT: %[[FED:.*]] = "tf_device.launch"
// CHECK: %[[ALL:.*]] = "tf.Const"{{.*}}tensor<1x3xi32>
// CHECK-NEXT: %[[SUM:.*]] = "tf.XlaAllReduce"(%[[FED]], %[[ALL]])
// CHECK-NEXT: "tf.Use"(%[[SUM]], %arg1, %arg2, %[[SUM]])
module attributes {tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1", "/device:TPU:2"]} {
  func.func @main(%weights: tensor<4xbf16>, %halves: tensor<4xf16>, %ragged: tensor<?xf32>) {
    tf_device.replicate {n = 3 : i32} {
      "tf_device.cluster"() ({
        "tf.Use"(%weights, %halves, %ragged, %weights) : (tensor<4xbf16>, tensor<4xf16>, tensor<?xf32>, tensor<4xbf16>) -> ()
        tf_device.return
      }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    }
    return
  }
}
