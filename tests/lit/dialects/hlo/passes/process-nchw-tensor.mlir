// RUN: tfx-opt %s -stablehlo-process-nchw-tensor -tf-stablehlo-remove-sharding-custom-call --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK: stablehlo.constant {{.*}} : tensor<1x2x2x1xf32>
// CHECK: stablehlo.transpose %arg0, dims = [0, 2, 3, 1]
// CHECK-NEXT: stablehlo.convolution
// CHECK-NEXT: stablehlo.add {{.*}} : tensor<1x3x2x1xf32>
// CHECK-NEXT: stablehlo.transpose {{.*}}, dims = [0, 3, 1, 2]
func.func @main(%x: tensor<1x2x3x3xf32>) -> tensor<1x1x3x2xf32> {
  %w = stablehlo.constant dense<[[[[1.0, 2.0]], [[3.0, 4.0]]]]> : tensor<1x2x1x2xf32>
  %b = stablehlo.constant dense<0.5> : tensor<1x1x3x2xf32>
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x3xf32>, tensor<1x2x1x2xf32>) -> tensor<1x1x3x2xf32>
  %1 = stablehlo.add %0, %b : tensor<1x1x3x2xf32>
  return %1 : tensor<1x1x3x2xf32>
}

// The transpose also stays for its other user.
// CHECK-LABEL: func @pool
// CHECK: %[[FIRST:.*]] = stablehlo.transpose %arg0
// CHECK-NEXT: "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2, 3, 1>}>
// CHECK-NOT: custom_call
// CHECK: stablehlo.add %[[FIRST]], %[[FIRST]]
func.func @pool(%x: tensor<1x4x5x2xf32>, %start: tensor<f32>) -> (tensor<1x2x3x3xf32>, tensor<1x2x4x5xf32>) {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x4x5x2xf32>) -> tensor<1x2x4x5xf32>
  %1 = "stablehlo.reduce_window"(%0, %start) <{window_dimensions = array<i64: 1, 1, 2, 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<1x2x4x5xf32>, tensor<f32>) -> tensor<1x2x3x3xf32>
  %2 = stablehlo.custom_call @Sharding(%0) : (tensor<1x2x4x5xf32>) -> tensor<1x2x4x5xf32>
  %3 = stablehlo.add %0, %2 : tensor<1x2x4x5xf32>
  return %1, %3 : tensor<1x2x3x3xf32>, tensor<1x2x4x5xf32>
}
