// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --safe --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s
// RUN: tfx-opt %s --xla-legalize-tf 2>&1 | FileCheck %s --check-prefix=WARNS

// WARNS-DAG: warning: limits that cross now give the upper one
// WARNS-DAG: warning: a shift no longer limits its amount

// CHECK-LABEL: func @limits_cross(
// CHECK-NOT: clamp
// CHECK: stablehlo.select
func.func @limits_cross(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %c1 = "tf.Const"() {value = dense<-0.5> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.ClipByValue"(%x, %c0, %c1) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @shift_too_far(
// CHECK: stablehlo.clamp
func.func @shift_too_far() -> tensor<2xi32> {
  %c0 = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[-1, 40]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.LeftShift"(%c0, %c1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
