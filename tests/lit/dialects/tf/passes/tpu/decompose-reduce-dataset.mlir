// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-decompose-reduce-dataset | FileCheck %s

!f = tensor<f32>

// CHECK: "tf.AnonymousIteratorV3"() <{output_shapes = [#tf_type.shape<3>], output_types = [i32]}>
// CHECK: %[[LOOP:.*]]:3 = "tf.WhileRegion"(%cst, %arg1, %arg2)
// CHECK: %[[ELEMENT:.*]] = "tf.OptionalGetValue"
// CHECK-NEXT: func.call @weigh(%arg4, %[[ELEMENT]], %arg5) {_xla_compile_device_type = "TPU"}
// CHECK: return %[[LOOP]]#1
func.func @main(%dataset: tensor<!tf_type.variant>, %zero: !f, %weight: !f) -> !f {
  %sum = "tf.ReduceDataset"(%dataset, %zero, %weight) {f = @weigh, Tstate = [f32], Targuments = [f32], output_types = [f32], output_shapes = [#tf_type.shape<>], _xla_compile_device_type = "TPU"} : (tensor<!tf_type.variant>, !f, !f) -> !f
  return %sum : !f
}
func.func private @weigh(!f, tensor<3xi32>, !f) -> !f

// -----

func.func @no_element(%dataset: tensor<!tf_type.variant>, %zero: tensor<f32>) {
  // expected-error @+1 {{needs @state_only to take the state, an element and the other arguments}}
  %sum = "tf.ReduceDataset"(%dataset, %zero) {f = @state_only, Tstate = [f32], Targuments = [], output_types = [f32], output_shapes = [#tf_type.shape<>], _xla_compile_device_type = "TPU"} : (tensor<!tf_type.variant>, tensor<f32>) -> tensor<f32>
  return
}
func.func private @state_only(tensor<f32>) -> tensor<f32>
