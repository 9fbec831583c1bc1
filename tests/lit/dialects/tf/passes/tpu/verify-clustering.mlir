// RUN: tfx-opt %s -verify-diagnostics -verify-clustering-pass -o %t

func.func @foreign() {
  // expected-error @+1 {{op is in dialect arith not in tf functional dialect}}
  %zero = arith.constant 0 : i32
  return
}

func.func @still_marked() {
  "tf_device.cluster"() ({
    // expected-error @+1 {{op has outside compilation attribute}}
    "tf.NoOp"() {_xla_outside_compilation = "auto"} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
