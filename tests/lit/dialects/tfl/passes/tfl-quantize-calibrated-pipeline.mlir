// RUN: tfx-opt %s -tfl-quantize-calibrated-pipeline=output-type=uint8 --check-semantics | FileCheck %s

// CHECK: @main(%arg0: tensor<2xi32>) -> tensor<2x!quant.uniform<u8:f32, 5.000000e-01:128>>
// CHECK-NEXT: "tfl.pseudo_qconst"{{.*}}dense<[-128, 1, 14, 127]>
// CHECK-NEXT: "tfl.gather"
// CHECK-NEXT: "tfl.quantize"
// CHECK-NEXT: return
func.func @main(%ids: tensor<2xi32>) -> tensor<2xf32> {
  %table = arith.constant dense<[-64.0, 0.5, 7.0, 63.5]> : tensor<4xf32>
  %picked = "tfl.gather"(%table, %ids) {axis = 0 : i32} : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xf32>
  %y = "quantfork.stats"(%picked) {layerStats = dense<[-64.0, 63.5]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
