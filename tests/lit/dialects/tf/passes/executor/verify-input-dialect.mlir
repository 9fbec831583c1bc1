// RUN: tfx-opt %s -verify-input-dialect-to-executor-pass -verify-diagnostics

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

func.func @accepted(%v: !var) -> !f {
  %x = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %x : !f
}

func.func @foreign(%x: !f) {
  %y = arith.negf %x : !f // expected-error {{op is in dialect arith}}
  return
}

func.func @uncompiled(%v: !var) {
  %x = "tf_device.cluster_func"(%v) {func = @accepted} : (!var) -> !f // expected-error {{cluster_func is not allowed}}
  return
}
