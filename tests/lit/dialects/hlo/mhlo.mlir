// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -cse | FileCheck %s --check-prefix=MERGED

// CHECK: %[[HALF:.*]] = mhlo.constant dense<5.000000e-01> : tensor<2xf32>
// CHECK: %[[SCALED:.*]] = mhlo.multiply %arg0, %[[HALF]] : tensor<2xf32>
// CHECK: mhlo.subtract %[[SCALED]], %{{.*}} : (tensor<2xf32>, tensor<2xf32>) -> tensor<?xf32>
// CHECK: mhlo.tanh %{{.*}} : tensor<?xf32>

// MERGED: %[[ONCE:.*]] = mhlo.multiply
// MERGED-NEXT: mhlo.subtract %[[ONCE]], %[[ONCE]]
func.func @halves(%x: tensor<2xf32>) -> tensor<?xf32> {
  %half = "mhlo.constant"() {value = dense<0.5> : tensor<2xf32>} : () -> tensor<2xf32>
  %left = "mhlo.multiply"(%x, %half) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %right = mhlo.multiply %half, %x : tensor<2xf32>
  %gap = mhlo.subtract %left, %right : (tensor<2xf32>, tensor<2xf32>) -> tensor<?xf32>
  %y = "mhlo.tanh"(%gap) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
