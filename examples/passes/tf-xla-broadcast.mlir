module attributes {tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%weights: tensor<4xf32>) {
    tf_device.replicate {n = 2 : i32} {
      "tf_device.cluster"() ({
        "tf.OutfeedEnqueueTuple"(%weights) : (tensor<4xf32>) -> ()
        tf_device.return
      }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    }
    return
  }
}
