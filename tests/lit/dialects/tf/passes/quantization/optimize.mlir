// RUN: tfx-opt %s -quant-optimize --check-semantics | FileCheck %s

// Only the first clip shows that the narrow type loses nothing.
// CHECK-LABEL: func @casts
// CHECK: "tf.ClipByValue"
// CHECK-NEXT: "tf.Cast"{{.*}}(tensor<2xi32>) -> tensor<2xf32>
// CHECK-NEXT: "tf.ClipByValue"
// CHECK-NEXT: "tf.Cast"{{.*}}(tensor<2xi32>) -> tensor<2xi8>
func.func @casts(%x: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %low = "tf.Const"() {value = dense<-128> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<127> : tensor<i32>} : () -> tensor<i32>
  %beyond = "tf.Const"() {value = dense<128> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ClipByValue"(%x, %low, %high) : (tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %1 = "tf.Cast"(%0) : (tensor<2xi32>) -> tensor<2xi8>
  %2 = "tf.Cast"(%1) : (tensor<2xi8>) -> tensor<2xf32>
  %3 = "tf.ClipByValue"(%x, %low, %beyond) : (tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %4 = "tf.Cast"(%3) : (tensor<2xi32>) -> tensor<2xi8>
  %5 = "tf.Cast"(%4) : (tensor<2xi8>) -> tensor<2xf32>
  return %2, %5 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @shifts
// CHECK: %[[C:.*]] = "tf.Const"() <{value = dense<[-2, -3]>
// CHECK: "tf.AddV2"(%arg0, %[[C]])
// CHECK-NEXT: "tf.Sub"(%arg1
// CHECK-NEXT: "tf.AddV2"
func.func @shifts(%x: tensor<2xi32>, %y: tensor<f32>) -> (tensor<2xi32>, tensor<f32>) {
  %a = "tf.Const"() {value = dense<[5, 6]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %large = "tf.Const"() {value = dense<1.0e9> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Sub"(%x, %a) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %1 = "tf.AddV2"(%0, %b) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %2 = "tf.Sub"(%y, %large) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %3 = "tf.AddV2"(%2, %large) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1, %3 : tensor<2xi32>, tensor<f32>
}
