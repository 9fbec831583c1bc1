// RUN: tfx-opt %s -tf-shape-inference | FileCheck %s

// CHECK: func.func @chain({{.*}}) -> tensor<?x4xf32>
// CHECK-NEXT: "tfl.max_pool_2d"{{.*}} -> tensor<?x4x4x3xf32>
// CHECK-NEXT: arith.constant
// CHECK-NEXT: "tfl.mean"{{.*}} -> tensor<?x3xf32>
// CHECK-NEXT: "tfl.fully_connected"{{.*}} -> tensor<?x4xf32>
// CHECK-NEXT: return
module attributes {tf.versions = {producer = 1000 : i32}} {
  func.func @chain(%x: tensor<?x7x7x3xf32>, %w: tensor<4x3xf32>, %none: none) -> tensor<*xf32> {
    %0 = "tfl.max_pool_2d"(%x) {filter_height = 2 : i32, filter_width = 2 : i32, stride_h = 2 : i32, stride_w = 2 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<?x7x7x3xf32>) -> tensor<*xf32>
    %axes = arith.constant dense<[1, 2]> : tensor<2xi32>
    %1 = "tfl.mean"(%0, %axes) {keep_dims = false} : (tensor<*xf32>, tensor<2xi32>) -> tensor<*xf32>
    %2 = "tfl.fully_connected"(%1, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<*xf32>, tensor<4x3xf32>, none) -> tensor<*xf32>
    return %2 : tensor<*xf32>
  }
}
