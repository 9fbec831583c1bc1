// RUN: tfx-opt %s -split-input-file -tfl-cleanup-optimization-barrier | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: tfl.sub %arg0, %arg1
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %held:2 = "tf.XlaOptimizationBarrier"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  %difference = tfl.sub %held#0, %held#1 {fused_activation_function = "NONE"} : tensor<2xf32>
  return %difference : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @stablehlo(
// CHECK-NEXT: return %arg0
func.func @stablehlo(%x: tensor<2xf32>) -> tensor<2xf32> {
  %held = "stablehlo.optimization_barrier"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %held : tensor<2xf32>
}
