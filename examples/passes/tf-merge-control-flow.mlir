func.func @main(%is_logging: tensor<i1>) {
  "tf_device.cluster"() ({
    "tf.IfRegion"(%is_logging) ({
      "tf.LogLoss"() : () -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    "tf.IfRegion"(%is_logging) ({
      "tf.LogAccuracy"() : () -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
