// RUN: tfx-opt %s -tf-optimize --check-semantics | FileCheck %s

!image = tensor<1x2x2x2xf32>
!filter = tensor<1x1x2x2xf32>
!pair = tensor<2xf32>

// CHECK-LABEL: func @scale_after_bias
// CHECK-DAG: %[[BIAS:.*]] = "tf.Const"() <{value = dense<[5.000000e+01, 6.000000e+02]>
// CHECK-DAG: %[[FILTER:.*]] = "tf.Const"() {{.*}}1.000000e+01, 2.000000e+02], [3.000000e+01, 4.000000e+02]
// CHECK: %[[CONV:.*]] = "tf.Conv2D"(%arg0, %[[FILTER]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[CONV]], %[[BIAS]])
// CHECK-NEXT: return %[[SUM]]
func.func @scale_after_bias(%x: !image) -> !image {
  %filter = arith.constant dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : !filter
  %bias = arith.constant dense<[5.0, 6.0]> : !pair
  %scale = arith.constant dense<[10.0, 100.0]> : !pair
  %conv = "tf.Conv2D"(%x, %filter) {padding = "VALID", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %sum = "tf.BiasAdd"(%conv, %bias) : (!image, !pair) -> !image
  %y = "tf.Mul"(%sum, %scale) : (!image, !pair) -> !image
  return %y : !image
}

// Here the last axis is the width.
// CHECK-LABEL: func @channels_first
// CHECK: "tf.Conv2D"
// CHECK-NEXT: "tf.Mul"
func.func @channels_first(%x: !image) -> !image {
  %filter = arith.constant dense<1.5> : !filter
  %scale = arith.constant dense<[10.0, 100.0]> : !pair
  %conv = "tf.Conv2D"(%x, %filter) {data_format = "NCHW", padding = "VALID", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y = "tf.Mul"(%conv, %scale) : (!image, !pair) -> !image
  return %y : !image
}

// CHECK-LABEL: func @reshape_first
// CHECK: %[[SMALL:.*]] = "tf.Reshape"(%arg0, {{.*}} -> tensor<1x3xf32>
// CHECK-NEXT: "tf.BroadcastTo"(%[[SMALL]], {{.*}} -> tensor<5x3xf32>
func.func @reshape_first(%x: tensor<1x3x1xf32>) -> tensor<5x3xf32> {
  %large = arith.constant dense<[5, 3, 1]> : tensor<3xi32>
  %flat = arith.constant dense<[5, 3]> : tensor<2xi32>
  %copies = "tf.BroadcastTo"(%x, %large) : (tensor<1x3x1xf32>, tensor<3xi32>) -> tensor<5x3x1xf32>
  %y = "tf.Reshape"(%copies, %flat) : (tensor<5x3x1xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return %y : tensor<5x3xf32>
}
