// RUN: tfx-opt %s --split-input-file --verify-diagnostics -tf-extract-outside-compilation

func.func @marked_twice(%flag: tensor<i1>) {
  "tf_device.cluster"() ({
    "tf.IfRegion"(%flag) ({
      // expected-error@+1 {{has an ancestor marked for outside compilation}}
      "tf.Report"(%flag) {_xla_outside_compilation = "inner"} : (tensor<i1>) -> ()
      "tf.Yield"() : () -> ()
    }, {
      "tf.Yield"() : () -> ()
    }) {_xla_outside_compilation = "outer", is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

// Each cluster reports its own fault.
module attributes {tf.devices = ["/job:localhost/replica:0/task:0/device:CPU:0"]} {
  func.func @cannot_be_sharded() {
    "tf_device.cluster"() ({
      %any = "tf.Source"() : () -> tensor<*xf32>
      // expected-error@+1 {{must be ranked, but it has 'tensor<*xf32>'}}
      "tf.Sink"(%any) {_xla_map_outside_compilation = "0", _xla_outside_compilation = "a"} : (tensor<*xf32>) -> ()
      tf_device.return
    }) : () -> ()
    "tf_device.cluster"() ({
      %scalar = "tf.Source"() : () -> tensor<f32>
      // expected-error@+1 {{must have rank at least one}}
      "tf.Sink"(%scalar) {_xla_map_outside_compilation = "0", _xla_outside_compilation = "b"} : (tensor<f32>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
