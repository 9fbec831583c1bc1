// RUN: tfx-opt %s -split-input-file -verify-diagnostics --check-semantics -tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops=every-signature | FileCheck %s
// RUN: tfx-opt %s -split-input-file -verify-diagnostics --check-semantics -tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops=every-signature -tf-stablehlo-unwrap-xla-call-module-op -symbol-dce | FileCheck %s --check-prefix=BACK

// The size is computed again where it is needed, so that XLA can see it. The weights move to their user.
// CHECK-LABEL: func private @_stablehlo_main_1(%arg0: tensor<i32>, %arg1: tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: return
// CHECK-LABEL: func private @_stablehlo_main_0
// CHECK-DAG: stablehlo.get_dimension_size
// CHECK-DAG: stablehlo.constant dense<2.000000e+00> : tensor<32xf32>
// CHECK: stablehlo.dynamic_broadcast_in_dim
// CHECK-LABEL: func @predict
// CHECK-NEXT: "tf.XlaCallModule"
// CHECK-NEXT: "tf.Relu"
// CHECK-NEXT: "tf.XlaCallModule"
// CHECK-NEXT: return

// BACK-NOT: _stablehlo_main
// BACK: stablehlo.negate
// BACK-NEXT: "tf.Relu"
// BACK: stablehlo.multiply
func.func @predict(%x: tensor<?xf32>) -> tensor<?x32xf32> {
  %weights = stablehlo.constant dense<2.0> : tensor<32xf32>
  %width = stablehlo.constant dense<32> : tensor<1xi32>
  %0 = stablehlo.negate %x : tensor<?xf32>
  %size = stablehlo.get_dimension_size %0, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %2 = "tf.Relu"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  %shape = stablehlo.concatenate %1, %width, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %3 = stablehlo.dynamic_broadcast_in_dim %2, %shape, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x32xf32>
  %4 = stablehlo.dynamic_broadcast_in_dim %weights, %shape, dims = [1] : (tensor<32xf32>, tensor<2xi32>) -> tensor<?x32xf32>
  %5 = stablehlo.multiply %3, %4 : tensor<?x32xf32>
  return %5 : tensor<?x32xf32>
}

// -----

func.func @main(%flag: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.if"(%flag) ({
    // expected-error@+1 {{'tf.Relu' op cannot run inside a 'stablehlo.if'}}
    %1 = "tf.Relu"(%x) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }, {
    stablehlo.return %x : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
