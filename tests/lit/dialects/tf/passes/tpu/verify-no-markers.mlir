// RUN: tfx-opt %s -verify-no-outside-compilation-markers --verify-diagnostics

func.func @left_over() {
  "tf.NoOp"() : () -> ()
  // expected-error@+1 {{has the attribute '_xla_outside_compilation'}}
  "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
  return
}
